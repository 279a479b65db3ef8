"""FXD_DEVICE chooses what draws, and a GPU draws what llvmpipe does."""

import json

import pytest

from support import pixels
from support.server import ROOT, Server, run_fxd

EXAMPLES = sorted((ROOT / "api" / "examples").glob("*.json"))


def is_software(server):
    return "llvmpipe" in server.get("/health").json()["renderer"]


@pytest.fixture(scope="module")
def cpu(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("cpu"), device="cpu") as server:
        yield server


def test_cpu_is_llvmpipe(cpu):
    assert is_software(cpu)


def test_gpu_never_falls_back_to_llvmpipe(start_fxd):
    if not is_software(start_fxd(device="auto")):
        pytest.skip("there is a GPU")
    result = run_fxd("serve", port=0, device="gpu")
    assert result.returncode == 1 and b"no GPU" in result.stderr


def test_a_gpu_draws_what_llvmpipe_does(fxd, cpu):
    if is_software(fxd):
        pytest.skip("there is no GPU")
    differences = {}
    for path in EXAMPLES:
        example = json.loads(path.read_text())
        for width, height in (256, 256), (301, 203):
            request = {"source": example.get("source"), "effect": example["effect"], "at": 0.4,
                       "width": width, "height": height}
            differences[path.stem, width] = pixels.mean_difference(fxd.still(request), cpu.still(request))
    assert {case: levels for case, levels in differences.items() if levels > 1} == {}
