"""The vitest fixture of examples/node."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.support import ROOT


def test_control_calls_do_not_use_the_global_fetch(program, served, tmp_path):
    shutil.copy(ROOT / "examples/node/mockplatform.ts", tmp_path)
    (tmp_path / "node_modules").symlink_to(Path(program("vitest")).resolve().parents[1])
    (tmp_path / "spy.test.ts").write_text("""
        import { vi } from "vitest";
        import { test } from "./mockplatform.js";
        const spy = vi.hoisted(() => vi.spyOn(globalThis, "fetch"));  // before the import, as in a setup file
        test("spied", async ({ mock, expect }) => {
          await mock.addExperiment({ examples: [{ prompt: "Größe" }] });
          await fetch(`${mock.url}/api/v1/platform/evaluations/datasets`);
          expect(spy).toHaveBeenCalledTimes(1);
        });
        test("stubbed", async ({ mock, expect }) => {
          spy.mockRejectedValue(new Error("offline"));
          vi.useFakeTimers();
          expect(await mock.requests()).toEqual([]);
        });
    """)
    command, environment = [program("vitest"), "run", "--no-color"], os.environ | {"MOCKPLATFORM_URL": served}
    process = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert "Tests  2 passed (2)" in process.stdout, process.stderr
