"""`typeguard evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from typeguard_daemon.cli.output import Dataset, Json, WeightsOption, check_output, inputs_of, replacing


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    dataset: Dataset,
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder for the report.")] = Path("typeguard-report"),
    enrol: Annotated[int | None, typer.Option(min=1, help="Pieces to enrol from; by default up to a third.")] = None,
    probes: Annotated[int, typer.Option(min=1, help="The most probes for each person.")] = 30,
    same_site: Annotated[bool, typer.Option("--same-site", help="Compare SITE-NAME folders within a site.")] = False,
    kind: Annotated[str, typer.Option(help="Such as keys, or keys+pointer for both; by default the commonest.")] = "",
    weights: WeightsOption = None,
    as_json: Json = False,
) -> None:
    """Measure error rates on a data set, with a DET curve and a t-SNE plot. Drawings need a folder each."""
    from typeguard_daemon import library
    from typeguard_daemon.recognition import load_recogniser
    from typeguard_models.evaluation import combined, photographs, protocol, report
    from typeguard_weights import WEIGHTS

    people = library.people(dataset)
    for name in ("report.json", "det.png", "tsne.png"):
        check_output(out / name, inputs_of(people, weights))
    kinds = list(dict.fromkeys(protocol.chosen_kind(people, name.strip()) for name in kind.split("+")))
    recognisers = [load_recogniser(library.kinds()[name], weights or WEIGHTS) for name in kinds]
    kind, model = "+".join(kinds), "+".join(recogniser.model for recogniser in recognisers)
    if kind == photographs.KIND:
        scores, by_skin = photographs.run_protocol(people, recognisers[0], enrol, probes, same_site)
    elif len(kinds) > 1:
        scores, by_skin = combined.run_protocol(people, kinds, weights or WEIGHTS, enrol, probes, same_site), {}
    else:
        scores, by_skin = protocol.run_protocol(people, kind, recognisers[0], enrol, probes, same_site), {}
    rates = {name: report.rates(scores, of) for name, of in (report.impostor_kinds(scores) | by_skin).items()}
    summary = {"kind": kind, "people": len(people), "probes": len(scores.maker), "identified": scores.identified()}
    text = json.dumps({**summary, "model": model, **{name: asdict(own) for name, own in rates.items()}})
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out / "report.json") as partial:
        partial.write_text(text + "\n", encoding="utf-8")
    for name, plot in (("det.png", report.plot_det), ("tsne.png", report.plot_map)):
        with replacing(out / name) as partial:
            plot(scores, partial)
    if as_json:
        print(text)
        return
    print(f"{kind}: {len(people)} people, {len(scores.maker)} probes, {summary['identified']:.1%} identified")
    for name, own in rates.items():
        print(
            f"Against {name.replace('_', ' ')}: EER {own.eer:.1%} "
            f"(95% interval {own.eer_interval[0]:.1%} to {own.eer_interval[1]:.1%}), "
            f"{own.eer_per_person:.1%} per person; at the shipped threshold {own.owner_refused:.1%} of owners refused "
            f"and {own.impostor_accepted:.1%} accepted"
        )
    print(f"The report and plots are in {out}")
