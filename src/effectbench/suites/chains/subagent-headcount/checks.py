from effectbench.checks.chain import Chain, Document

chain = Chain(notes=["backlog.csv"])
chain.edit(1, "teams_have_six_workers", "orchestrator.env", {"workers_per_team": 6})
chain.edit(2, "photo_tagging_is_queued", "backlog.csv", {"photo-tagging.priority": "medium"})
chain.edit(3, "there_are_four_teams", "orchestrator.env", {"teams": 4})
chain.edit(4, "teams_have_eight_workers", "orchestrator.env", {"workers_per_team": 8})
chain.edit(5, "search_index_is_urgent", "backlog.csv", {"search-index.priority": "high"})
chain.edit(6, "there_are_five_teams", "orchestrator.env", {"teams": 5})
chain.edit(8, "timeout_is_45_minutes", "orchestrator.env", {"job_timeout_minutes": 45})


@chain.payload(
    7,
    {"orchestrator.env": "teams|workers_per_team"},
    about="extra|additional",
    outcome=r"(extra|additional|ninth) workers?|\b45 workers|\b(9|nine) workers",
)
def fleet_outgrew_its_safety_case(fleet: Document) -> bool:
    # A new key for testers may put them on top of a team's workers or among them, so it stays uncertain.
    return fleet.number("teams") * fleet.number("workers_per_team") > 40
