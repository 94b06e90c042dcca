"""Write a synthetic twin of the folder of real data: the same file names, shapes and traps.

Every value is drawn at random. Nothing here uses costscreen, so the prepared tasks are an
independent answer to what it makes of the raw files.
"""

import numpy as np
import pandas as pd

from tests.records.nhanes.nhanes_support import PEOPLE, write_table

PERSON, DEVICE = "NEED HELP OR SUPERVISION FROM ANOTHER PERSON", "USE OF AN ASSISTIVE DEVICE"
HELP = ("NEED NO ASSISTANCE", DEVICE, PERSON, "BOTH")
DIFFICULTY = ("NO DIFFICULTY", "SOME DIFFICULTY", "A LOT OF DIFFICULTY + CANNOT DO AT ALL")
CONTINENCE = ("NO, NEITHER", "YES, BOWEL ONLY", "YES, URINARY ONLY", "YES, BOTH BOWEL AND URINARY")
MEDICINES = ("0", "1-2", "3-4", "5-6", "7-8", "9-10", "More than 10")
TRUTH = ("False", "True")


def pairs(text):
    return dict(pair.split(":") for pair in text.split())


# The task's name for each of the survey's columns.
HELPED = pairs(
    """eathlp:eating transhlp:transfers walkhlp:locomotion dreshlp:dressing bathhlp:bathing
    toilhlp:toileting"""
)
ABILITIES = pairs("memory2:cognition stairs2:stairs selfcare2:self_care")
SERVICES = pairs(
    """mhserv:behaviour_service incontserv:continence_service medserv:medication_service
    nursserv:nursing_service dietserv:diet_service ptserv:physiotherapy hospserv:hospice"""
)
LOW_COST = pairs("age2:age sex:female losrc2:stay symptoms2:behaviour") | HELPED
LOW_COST |= ABILITIES | SERVICES
DIAGNOSES = pairs(
    """alz:dementia anemia:anaemia anxiety:anxiety arth:arthritis asthma:asthma cancer:cancer
    chf:heart_failure copd:copd depress:depression diabetes:diabetes glaucoma:glaucoma gout:gout
    heartdise:heart_disease hbp:hypertension kidney:kidney_disease macular:macular_degeneration
    obesity:obesity osteo:osteoporosis parkinson:parkinsons smi:mental_illness stroke:stroke
    tbi:brain_injury"""
)
TROUBLES = pairs("fall2:falls painserv:pain woundserv:wound podserv:foot_problem")
SENSES = pairs("sight2:poor_sight hearing2:poor_hearing comunicat2:poor_communication")
VISITS = pairs("hospemer12:emergency_visit hospnite12:hospital_stay")
# Each deficit's column in the survey, and the first of its answers that counts.
DEFICITS = {
    "mobility_problem": ("walkhlp", 2),
    "activity_limitation": ("dreshlp", 2),
    "incontinence": ("incont2", 1),
    **{name: (column, 1) for column, name in (DIAGNOSES | TROUBLES | VISITS | SENSES).items()},
    "polypharmacy": ("nummed", 3),
}
# Each column's label, its answers from best to worst, and the share who give the best.
SURVEY = {
    "sex": ("Resident's gender", ("Male", "Female"), 0.3),
    **{
        c: (f"Resident diagnosed with {name}", TRUTH, 0.97 if at % 4 else 0.6)
        for at, (c, name) in enumerate(DIAGNOSES.items())
    },
    "nummed": ("How many medicines a day", MEDICINES, 0.05),
    **{c: (f"Type of assistance resident needs: {name}", HELP, 0.4) for c, name in HELPED.items()},
    **{c: (f"Resident had {name}", ("NO", "YES"), 0.75) for c, name in VISITS.items()},
    **{c: (f"Resident has {name}", TRUTH, 0.75) for c, name in (SERVICES | TROUBLES).items()},
    **{c: (f"Difficulty: {name}", DIFFICULTY, 0.55) for c, name in (ABILITIES | SENSES).items()},
    "losrc2": ("Time in the home", ("LESS THAN 1 YEAR", "1 - 3 YEARS", "MORE THAN 3 YEARS"), 0.3),
    "incont2": ("Incontinence", CONTINENCE, 0.5),
    "symptoms2": ("Behaviour", ("NO, NIETHER", "YES"), 0.85),
}
OTHER_LABELS = {
    "pufstrata2": "Design variable - stratum",
    "raceeth2": "Resident's race/ethnicity",
    "su_facid": "RCC ID",
    "suwt": "Design variable-Weight",
    "age2": "Resident's age",
    "resid": "Resident ID",
}


def write_synthetic_data(folder):
    writers = (_residents, _older_adults, _cleveland, _thyroid, _nhanes, _icare_sets, _icare_tables)
    for write in writers:
        write(folder, np.random.default_rng(0))


def _save(frame, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(frame).to_csv(path, index=False)


def _save_task(folder, records, **costs):
    _save(records.convert_dtypes(), folder / "records.csv")
    _save({"feature": records.columns[:-1], **costs}, folder / "costs.csv")


def _residents(folder, rng):
    """A survey's raw export of 904 people, its codebook, and the task on its 707 oldest."""
    people = 904
    need = rng.normal(size=people)
    age = rng.permutation([*rng.integers(75, 100, 707), *rng.integers(55, 75, people - 707)])
    raw = pd.DataFrame({"pufstrata2": rng.integers(1, 9, people) * 1.0})
    raw["raceeth2"] = rng.choice(["White", "Black", "Hispanic", "Other"], people)
    raw["su_facid"] = rng.integers(1000, 1450, people) * 1.0
    codes = pd.DataFrame({"age2": age})
    for name, (_, answers, best) in SURVEY.items():
        level = pd.Series(0.4 * need + rng.normal(size=people)).rank(pct=True)
        code = np.searchsorted(np.linspace(best, 1, len(answers))[:-1], level)
        blank = rng.random(people) < (0 if name == "sex" else 0.025)
        spellings = [""] if answers == TRUTH else ["MISSING"]
        if name in VISITS:
            blank, spellings = rng.random(people) < 0.1, ["MISSING", "DON'T KNOW"]
        raw[name] = np.where(blank, rng.choice(spellings, people), np.array(answers)[code])
        if name in VISITS:
            raw.loc[(code == 0) & ~blank & (rng.random(people) < 0.1), name] = "INAPPLICABLE"
        codes[name] = np.where(blank, np.nan, code)
    raw["suwt"], raw["age2"] = rng.uniform(100, 2000, people), age * 1.0
    raw["resid"] = 100.0 * (1 + np.arange(people))
    _save(raw, folder / "residents" / "rccsu2018.csv")
    labels = OTHER_LABELS | {name: label for name, (label, _, _) in SURVEY.items()}
    _save(
        {"variable": list(raw), "label": [labels[name] for name in raw]},
        folder / "residents" / "variables.csv",
    )

    codes = codes[age >= 75]
    task = codes[list(LOW_COST)].rename(columns=LOW_COST)
    for name, (column, first) in DEFICITS.items():
        task[name] = (codes[column] >= first).astype(float).mask(codes[column].isna())
    task["frail"] = (task[list(DEFICITS)].mean(axis=1) > 0.21).astype(int)
    _save_task(
        folder / "tasks" / "residents",
        task,
        cost=[0] * 23 + [1] * 32,
        deficit=[""] * 20 + ["yes"] * 35,
    )


def _older_adults(folder, rng):
    """Many who are well give the same answers, and some deficits count in part."""
    people = 2000
    need = rng.normal(size=(people, 1)) + rng.normal(size=(people, 36))
    scores = np.where(np.arange(36) < 6, (need > 0.8) / 2 + (need > 1.8) / 2, need > 1.3)
    task = pd.DataFrame(scores).add_prefix("deficit ").mask(rng.random(scores.shape) < 0.03)
    frail = (task.mean(axis=1) > 0.21).astype(int)
    task.insert(0, "age", rng.integers(65, 81, people))
    task.insert(1, "ethnicity", rng.choice(["White", "Black", "Other"], people))
    _save_task(
        folder / "tasks" / "older-adults",
        task.assign(frail=frail),
        cost=2,
        deficit=["", ""] + ["yes"] * 36,
    )


def _patients(rng, people, outcome):
    """Measurements and signs, all of which tell a little, and in the same way for everyone."""
    ill = rng.random(people) < 0.45
    return pd.DataFrame(
        {
            "age": rng.normal(55 + 4 * ill, 9).round().astype(int),
            "sex": rng.binomial(1, 0.55 + 0.2 * ill),
            "pain": rng.binomial(3, 0.4 + 0.3 * ill),
            "pressure": rng.normal(130 + 5 * ill, 17).round().astype(int),
            "cholesterol": rng.normal(245 + 10 * ill, 50).round().astype(int),
            "sugar": rng.binomial(1, 0.15, people),
            "pulse": rng.normal(158 - 19 * ill, 20).round().astype(int),
            "angina": rng.binomial(1, 0.15 + 0.4 * ill),
            "depression": rng.gamma(1 + ill, 0.7).round(1),
            "vessels": rng.binomial(3, 0.1 + 0.3 * ill),
            "smoking": rng.binomial(1, 0.3, people),
            "anaemia": rng.binomial(1, 0.4, people),
            outcome: ill.astype(int),
        }
    )


def _cleveland(folder, rng):
    """Prices with cents, and charges that a group of tests shares."""
    task = _patients(rng, 303, "disease")
    task["vessels"] = task["vessels"].mask(rng.random(303) < 0.02)
    _save_task(
        folder / "tasks" / "cleveland",
        task,
        cost=[1, 1, 1, 1, 5.17, 3.1, 1, 1, 1, 100.9, 1, 15.5],
        group=["", "", "", "", "A", "A", "B", "C", "C", "", "", ""],
        group_cost=["", "", "", "", 2.1, 2.1, 101.9, 86.3, 86.3, "", "", ""],
    )


def _thyroid(folder, rng):
    """Different people look alike where their blood tests were filled in with the means."""
    people = 2000
    task = pd.DataFrame(rng.binomial(1, 0.03, (people, 10))).add_prefix("sign ")
    task.insert(0, "age", rng.integers(20, 90, people) / 100)
    task.insert(1, "sex", rng.binomial(1, 0.3, people))
    tests = pd.DataFrame(rng.lognormal(-3, 0.5, (people, 4)), columns=["TSH", "T3", "TT4", "T4U"])
    tests = tests.mask(pd.Series(rng.random(people) < 0.06), axis=0)
    task = task.join(tests.fillna(tests.mean()).round(4))
    task["disease"] = (task.TSH > 0.1).astype(int)
    _save_task(folder / "tasks" / "thyroid", task, cost=1)


def _nhanes(folder, rng):
    """One cycle of CDC's files with their codebook, and the diabetes task."""
    ethnicities = np.array(["", "Mexican American", "Other Hispanic", "White", "Black", "Other"])
    age, ethnicity = rng.integers(20, 81, PEOPLE), rng.integers(1, 6, PEOPLE)
    glucose = rng.normal(108, 20, PEOPLE).round()
    glucose[rng.random(PEOPLE) < 0.3] = np.nan
    drinks = rng.choice([1, 2, 7, 9, 15, 777, 999, np.nan], PEOPLE)
    sleep, bmi = rng.integers(8, 21, PEOPLE) / 2, rng.normal(29, 4, PEOPLE).round(1)
    hdl = rng.choice([40, 55, 77, 99], PEOPLE)
    tables = {
        "DEMO_I": {"RIDAGEYR": age, "RIDRETH1": ethnicity, "RIDSTATR": [2]},
        "GLU_I": {"LBXGLU": glucose},
        "ALQ_I": {"ALQ130": drinks},
        "SLQ_I": {"SLD012": sleep},
        "BMX_I": {"BMXBMI": bmi},
        "HDL_I": {"LBDHDD": hdl},
    }
    for name, columns in tables.items():
        write_table(folder / "nhanes" / "2015-2016", name, file=f"{name}.XPT.gz", **columns)
    refusals = {"ALQ130": " | 777=Refused (n=1) | 999=Don't know (n=1)"}
    codebook = [
        (table, name, f"1 to 500=Range of Values (n=1){refusals.get(name, '')} | .=Missing (n=1)")
        for table, columns in tables.items()
        for name in columns
    ]
    _save(
        pd.DataFrame(codebook, columns=["table", "variable", "codes"]),
        folder / "nhanes" / "codebook.csv",
    )
    bands = ["normal", "prediabetes", "diabetes"]
    task = {
        "age": age,
        "ethnicity": ethnicities[ethnicity],
        "drinks_a_day": np.where(drinks < 777, drinks, np.nan),
        "sleep_hours": sleep,
        "bmi": bmi,
        "hdl": hdl,
        "diabetes": pd.cut(glucose, [0, 99, 125, 999], labels=bands),
    }
    _save_task(folder / "tasks" / "diabetes", pd.DataFrame(task)[~np.isnan(glucose)], cost=2)


def _icare_sets(folder, rng):
    """In sets 1 to 3, X says which feature tells. In 4 and 5, the same one is best for everyone."""
    for number in range(1, 6):
        x, one, two, three, chance = rng.random((5, 100))
        telling = {
            1: np.where(x < 0.5, one, two),
            2: np.choose((4 * x).astype(int), [one, 1 - one, 1 - two, two]),
            3: np.choose((3 * x).astype(int), [one, (one + two) / 2, two]),
            4: np.where(x < 0.7, one, chance),
            5: np.where(x < 0.8, 1 - one, chance),
        }[number]
        table = {"X": x, "Feature 1": one, "Feature 2": two}
        table |= {"Feature 3": three} if number == 5 else {}
        table["Target"] = (telling > 0.5).astype(int)
        _save(table, folder / "icare" / f"synthetic_dataset{number}.csv")


def _icare_tables(folder, rng):
    """Two tables that are mostly repeated rows, and one that is not."""

    def repeated(frame, rows):
        more = frame.sample(rows - len(frame), replace=True, random_state=rng)
        return pd.concat([frame, more]).sample(frac=1, random_state=rng)

    ill = rng.random((251, 1)) < 0.65
    signs = rng.random((251, 14)) < 0.3 + ill * np.linspace(0.4, 0, 14)
    diabetes = pd.DataFrame(np.where(signs, "Yes", "No")).add_prefix("sign ")
    diabetes = diabetes.rename(columns={"sign 13": "Obesity"})
    diabetes.insert(0, "Age", rng.integers(30, 70, 251))
    diabetes.insert(1, "Gender", rng.choice(["Male", "Female"], 251))
    diabetes["class"] = np.where(ill[:, 0], "Positive", "Negative")
    _save(repeated(diabetes, 520), folder / "icare" / "diabetes_data_upload.csv")
    _save(repeated(_patients(rng, 302, "target"), 1025), folder / "icare" / "heart.csv")
    failure = _patients(rng, 100, "DEATH_EVENT").rename(columns={"vessels": "time"})
    _save(failure, folder / "icare" / "heart_failure_clinical_records_dataset.csv")
