"""Seed documents that were pasted together with their Markdown fence."""

import pytest

from mockplatform.seeds.diagnostics import SeedError
from mockplatform.seeds.loading import loader


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_a_markdown_fence_is_named_as_the_cause(tmp_path, suffix):
    (seed := tmp_path / f"seed.{suffix}").write_text(f'```{suffix}\n{{"kind": "dataset", "name": "d"}}\n```\n')
    with pytest.raises(SeedError, match=":1: This is inside a Markdown fence"):
        loader.load_seed(seed)
