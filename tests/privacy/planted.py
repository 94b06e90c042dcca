"""Synthetic records with a marker wherever a name could be typed, and a search for markers."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pypdf

# Every planted name holds this word, and every planted number these digits.
NAME, NUMBER = "zyxwort", "73915"
MARKER = re.compile(rf"{NAME}[a-z-]*|(?<![\d.a-f]){NUMBER}\d{{4}}(?![\da-f])")
PEOPLE = 200
FORMULA, MARKUP, WING = "=1+1", "<b>Grip</b>", "Wing"
WINGS = ("=2+2", "<i>East</i>", "West")
FEATURES = (FORMULA, MARKUP, WING, "Weight")
BAD_CELL = "ask Zyxwort-bad-cell"
RARE_STATE = "Zyxwort-outcome declined"
RARE_WING, FILTERED_WING = "with Zyxwort-rare", "Zyxwort-filtered"


def planted_records():
    rng = np.random.default_rng(0)
    falls, grip = rng.integers(0, 2, PEOPLE), rng.normal(20, 5, PEOPLE).round(1)
    wing, weight = rng.integers(0, 3, PEOPLE), rng.normal(65, 9, PEOPLE).round(1)
    score = 2 * falls - (grip - 20) / 4 + 2 * (wing == 0) - (weight - 65) / 8 - 1.7
    letters = ["".join(rng.choice(list("bcdfghklmnp"), 6)) for _ in range(PEOPLE)]
    frame = pd.DataFrame(
        {
            "Resident ID": [f"{NUMBER}{number:04}" for number in range(PEOPLE)],
            "Name": [f"Zyxwort-name-{each}" for each in letters],
            "Notes": [f"Daughter Zyxwort-notes-{each} rang today" for each in letters],
            # Its heading gives no hint, and the cost sheet offers it as a feature.
            "Q7": [f"seen by Zyxwort-text-{each} in the garden" for each in letters],
            "Home": rng.choice(["=3+3", "<u>Elm</u>", "Oak"], PEOPLE),
            FORMULA: falls,
            MARKUP: grip,
            WING: np.array(WINGS)[wing],
            "Weight": weight,
            "State": np.where(score + rng.normal(0, 0.3, PEOPLE) > 0, "=frail", "<s>fit</s>"),
        }
    ).astype(object)
    frame.loc[3, "Weight"] = BAD_CELL
    frame.loc[[4, 5, 6], WING] = [RARE_WING, f"{NUMBER}0005", FILTERED_WING]
    frame.loc[7, "Home"] = "Zyxwort-own-home"
    frame.loc[8, "State"] = RARE_STATE
    return frame


def write_inputs(folder):
    frame = planted_records()
    frame.to_csv(folder / "records.csv", index=False)
    costs = pd.DataFrame({"feature": [*FEATURES, "Q7"], "cost": 1})
    costs.to_csv(folder / "costs.csv", index=False)
    # It lacks some residents, and has one that the records lack.
    extra = pd.DataFrame({"Resident ID": [*frame["Resident ID"][5:], f"{NUMBER}9999"]})
    extra.assign(Kin=[f"Mr Zyxwort-kin {at}" for at in extra.index]).to_csv(
        folder / "kin.csv", index=False
    )


def texts_in(content):
    """What bytes say, once a workbook, study or PDF is unpacked."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return [text for name in archive.namelist() for text in texts_in(archive.read(name))]
    texts = [content.decode("latin-1"), content.replace(b"\0", b"").decode("latin-1")]
    if content.startswith(b"%PDF"):
        texts += [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages]
    return texts


def markers_in(content):
    texts = [text for text in map(str.lower, texts_in(content)) if NAME in text or NUMBER in text]
    return {found for text in texts for found in MARKER.findall(text)}


def leaks(files):
    """The first markers of each (path, bytes) that has any."""
    found = ((path, markers_in(content)) for path, content in files)
    return {str(path): sorted(markers)[:5] for path, markers in found if markers}
