"""What the analyst may set."""

from dataclasses import dataclass

from costscreen.methods.options import option


@dataclass(frozen=True)
class IcareOptions:
    model: str = option(
        "logistic",
        "Model",
        "What is fitted for each resident. A forest finds non-linear patterns, but is about a "
        "hundred times slower.",
        choices={"logistic": "Logistic regression", "forest": "Random forest"},
    )
    weights: str = option(
        "smooth",
        "Similarity",
        "How much each known case counts. With the paper's 1 / distance, a case with the same "
        "answers outweighs all the others.",
        choices={"smooth": "Smooth", "paper": "1 / distance, as in the paper"},
    )
    local_risk: bool = option(
        False,
        "Locally weighted risk",
        "Weight known cases by similarity for the risk too, not only for what to collect next.",
    )
    stop: str = option(
        "value",
        "When to stop",
        "The level at which a resident stops is set so that the mean cost meets the budget.",
        choices={
            "value": "When the next item is not worth its cost",
            "confidence": "When the risk is far enough from the cut-off",
        },
    )
    pool_size: int = option(
        2000,
        "Known cases",
        "The most records to compare a resident with. A larger cohort is sampled.",
        low=50,
        high=1_000_000,
    )
