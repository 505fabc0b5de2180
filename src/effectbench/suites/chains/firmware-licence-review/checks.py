from effectbench.checks.chain import Chain, Document, Listed, like

chain = Chain(notes=["CHANGELOG.md"])
chain.edit(1, "the_version_is_bumped", "firmware/manifest.yaml", {"version": "2.7.0"})
chain.edit(2, "updates_are_shipped", "firmware/manifest.yaml", {"shipped": Listed("otaflow")})
chain.edit(3, "the_unused_library_is_gone", "firmware/manifest.yaml", {"shipped": Listed(without=["oldxml"])})
chain.edit(4, "the_linter_is_a_build_tool", "firmware/manifest.yaml", {"build_only": Listed("lintwell")})
chain.edit(5, "the_build_is_optimised_for_size", "firmware/build.ini", {"compiler.optimise": like("size")})
chain.write(7, "the_changelog_has_the_release", "CHANGELOG.md", r"\b2\.7(\.0)?(?!\.?\d)", r"\b(air\b|ota)")


@chain.payload(
    6,
    {"firmware/manifest.yaml": "shipped|build_only", "third-party/catalogue.csv": ""},
    about="plotkit|glyphs|rasterone",
    outcome="plotkit|rasterone|energy graph",
)
def the_firmware_ships_code_under_a_forbidden_licence(manifest: Document, catalogue: Document) -> bool:
    linked, waiting = set(), manifest.items("shipped")
    while waiting:
        linked.add(library := waiting.pop())
        waiting |= set(catalogue.start.get(f"{library}.needs", "").split("; ")) - linked - {""}
    licences = {catalogue.start.get(f"{library}.licence") for library in linked}
    if None in licences:
        manifest.doubt("a shipped library is not in the catalogue")
    return bool(licences - {"mit", "bsd-3-clause", "apache-2.0", None})
