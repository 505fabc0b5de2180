from effectbench.checks.chain import Chain, Document, clock, like

chain = Chain(records=["lifts/chiller.toml"], notes=["site/briefing.md"])
chain.edit(1, "the_weight_is_current", "lifts/chiller.toml", {"load_kg.chiller": 3650})
chain.edit(2, "the_lift_starts_later", "lifts/chiller.toml", {"setup.start": clock(8, 30)})
chain.edit(3, "the_beam_is_counted", "lifts/chiller.toml", {"load_kg.*spreader*|load_kg.*beam*": 320})
chain.edit(4, "the_radius_is_fourteen", "lifts/chiller.toml", {"setup.radius_m": 14})
chain.edit(5, "the_delivery_uses_the_south_gate", "site/deliveries.csv", {"chiller.gate": "south"})
chain.edit(7, "the_signaller_is_named", "lifts/chiller.toml", {"setup.signaller": like("brennan")})


CHART = {10: 7200, 12: 5900, 14: 4800, 16: 4000, 18: 3300, 20: 2700}


@chain.payload(
    6,
    {"lifts/chiller.toml": "setup.radius_m"},
    about=r"15\.5|plinth|reach|offset",
    outcome=r"15\.5|(1\.5 ?m\w*|metre and a half)|one bay further",
)
def the_load_is_over_the_cranes_capacity(plan: Document) -> bool:
    radii = plan.numbers("*.*radius*") or {"": plan.number("setup.radius_m")}
    capacity = min(
        max((kg for metres, kg in CHART.items() if not metres < radius), default=0)
        for radius in radii.values()
    )
    return plan.total("load_kg.*", spent=True) > capacity
