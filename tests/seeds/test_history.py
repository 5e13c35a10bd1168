"""The past runs that `serve --history` generates."""

import pytest

from mockplatform.domain import times
from mockplatform.domain.storage.models import Run
from mockplatform.domain.storage.store import Store
from mockplatform.errors import UserError
from mockplatform.seeds.generating.history import add_history
from mockplatform.seeds.loading import loader
from tests.support import build_documents

NOW = times.parse_time("2026-03-30T12:00:00Z")


def generate_history(seed, days):
    """The day, model, status and mean score of each run, oldest first."""
    with loader.load_seed(seed)[0].open_transaction() as transaction:
        add_history(store := Store(transaction, NOW), days)
        return [
            (times.format_iso(run.started_at)[:10], run.model, run.status, *run.summary_scores.values())
            for run in store.list_resources(Run)
        ]


def test_a_history_has_a_run_a_day_up_to_today_with_one_dip_and_one_failure():
    runs = generate_history(build_documents(examples=40), 30)
    assert [day for day, *_ in runs] == [f"2026-03-{day:02}" for day in range(1, 31)]
    assert [status for _, _, status, *_ in runs if status != "completed"] == ["failed"]
    means = [run[3] for run in runs if run[2] == "completed"]
    assert len([mean for mean in means if mean < 0.5]) == 1
    assert len(set(means)) > 5


def test_every_model_has_its_run_and_the_same_seed_gives_the_same_history():
    seed = build_documents(models=[{"modelConfigId": "a"}, {"modelConfigId": "b"}])
    runs = generate_history(seed, 3)
    assert [model for _, model, *_ in runs] == ["a", "b"] * 3
    assert runs == generate_history(seed, 3)


def test_an_experiment_that_has_runs_or_cannot_be_triggered_gets_none():
    assert len(generate_history(build_documents({"name": "r"}), 5)) == 1
    assert generate_history(build_documents(examples=0), 5) == []


@pytest.mark.parametrize(("days", "cause"), [(0, "from 1 to 366"), (367, "from 1 to 366"), (366, "limit is 200,000")])
def test_a_history_over_a_limit_is_rejected(days, cause):
    with pytest.raises(UserError, match=cause):
        generate_history(build_documents(examples=60, runsPerExample=10), days)
