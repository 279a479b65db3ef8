"""The hose's mesh as binary glTF, read back here and checked by Khronos's validator."""
import json
import math
import struct
import subprocess
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

TESTS = Path(__file__).parents[1]
EXAMPLES = sorted((TESTS.parent / "api/examples").glob("hose-*.json"))

VALIDATE = """
require("gltf-validator").validateBytes(new Uint8Array(require("fs").readFileSync(0)))
    .then(report => console.log(JSON.stringify(report.issues)))
"""

CONE = dict(type="helix", radius=1, top_radius=2, height=2, turns=2)
BEZIER = dict(type="bezier", points=[[1.1738, 1.0313, -0.7942], [4.7016, 5.9806, -0.707],
                                     [5.1038, -3.2971, 0.491], [-0.5598, 3.6508, -0.1184]])
ROD = dict(type="path", d="M0 0H10")


@pytest.fixture
def export(fxd):
    def render(at=None, **hose):
        return fxd.render(dict(effect=dict(type="hose", **hose), format="glb", at=at)).content
    return render


def read_accessor(document, binary, index):
    accessor = document["accessors"][index]
    view = document["bufferViews"][accessor["bufferView"]]
    width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}[accessor["type"]]
    kind = {5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
    return np.ndarray((accessor["count"], width), kind, binary, view["byteOffset"] + accessor["byteOffset"],
                      (view.get("byteStride", 4 * width), 4))


def meshes_of(glb):
    assert struct.unpack_from("<4sII", glb) == (b"glTF", 2, len(glb))
    size, = struct.unpack_from("<I", glb, 12)
    document, binary = json.loads(glb[20:20 + size]), glb[28 + size:]
    meshes = []
    for primitive in (mesh["primitives"][0] for mesh in document.get("meshes", [])):
        positions, normals, uvs = (read_accessor(document, binary, primitive["attributes"][name])
                                   for name in ("POSITION", "NORMAL", "TEXCOORD_0"))
        triangles = read_accessor(document, binary, primitive["indices"]).reshape(-1, 3)
        meshes.append(SimpleNamespace(positions=positions, normals=normals, uvs=uvs, triangles=triangles,
                                      material=document["materials"][primitive["material"]]))
    return meshes


def assert_valid(glb):
    run = subprocess.run(["node", "-e", VALIDATE], input=glb, cwd=TESTS, capture_output=True, check=True)
    issues = json.loads(run.stdout)
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


@pytest.mark.parametrize("curve, step, sides, vertices, triangles", [
    (CONE, 0.2, 16, 1632, 3040),
    (BEZIER, 0.25, 16, 663, 1216),
    ("ellipse", 0.1, 12, 1274, 2328),
    ("sine", 0.25, 16, 544, 992),
])
def test_counts_are_the_originals(export, curve, step, sides, vertices, triangles):
    mesh, = meshes_of(export(curve=curve, segment_length=step, sides=sides, ends="open"))
    assert (len(mesh.positions), len(mesh.triangles)) == (vertices, triangles)
    sealed, = meshes_of(export(curve=curve, segment_length=step, sides=sides, ends="flat"))
    seals = 0 if curve == "ellipse" else 2
    assert len(sealed.positions) == vertices + seals * (sides + 2)
    assert len(sealed.triangles) == triangles + seals * sides


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_passes_the_validator(fxd, example):
    glb = fxd.render(dict(effect=json.loads(example.read_text())["effect"], format="glb")).content
    assert meshes_of(glb)
    assert_valid(glb)


def test_nothing_grown_is_an_empty_scene(export):
    glb = export(at=0)
    assert meshes_of(glb) == []
    assert_valid(glb)


@pytest.mark.parametrize("hose", [
    dict(ends="flat"), dict(curve="sine", material="rubber"), dict(preset="knot"), dict(preset="line"), {},
], ids=str)
def test_a_sealed_hose_is_watertight_and_faces_out(export, hose):
    meshes = meshes_of(export(**hose))
    corners = np.concatenate([mesh.positions[mesh.triangles] for mesh in meshes]).astype(float)
    _, welded = np.unique(corners.reshape(-1, 3).round(5) + 0.0, axis=0, return_inverse=True)
    edges = Counter(edge for a, b, c in welded.reshape(-1, 3).tolist() for edge in ((a, b), (b, c), (c, a)))
    assert all(count == 1 == edges.get((b, a)) for (a, b), count in edges.items())
    assert np.linalg.det(corners).sum() > 0


def test_a_rod_has_exact_normals_and_undistorted_uvs(export):
    mesh, = meshes_of(export(curve=ROD, radius=0.5, sides=8, segment_length=1, ends="open"))
    assert np.allclose(mesh.positions * [0, 2, 2], mesh.normals, atol=1e-5)
    assert np.allclose(mesh.uvs[:, 0].reshape(11, 9), np.linspace(0, 1, 9))
    assert np.allclose(mesh.uvs[:, 1], mesh.positions[:, 0] / math.pi, atol=1e-5)


def test_a_seal_maps_to_the_disc(export):
    mesh, = meshes_of(export(curve=ROD, radius=0.5, sides=8, segment_length=1, ends="flat"))
    seal = abs(mesh.normals[:, 0]) > 0.99
    assert seal.sum() == 20
    assert np.allclose(np.linalg.norm(mesh.uvs[seal] - 0.5, axis=1),
                       np.linalg.norm(mesh.positions[seal, 1:], axis=1))


def test_others_have_their_own_place_and_colour(export):
    other = dict(curve=ROD, radius=1, material="chrome", color="#0080ff",
                 position=[0, 0, 5], rotation=[0, 0, 90])
    first, second = meshes_of(export(curve=ROD, radius=1, color="red", others=[other]))
    assert np.allclose(second.positions.min(0), [-1, -1, 4], atol=0.01)
    assert np.allclose(second.positions.max(0), [1, 11, 6], atol=0.01)
    looks = [mesh.material["pbrMetallicRoughness"] for mesh in (first, second)]
    colors = [look["baseColorFactor"] for look in looks]
    assert np.allclose(colors, [[1, 0, 0, 1], [0, 0.2159, 1, 1]], atol=1e-3)
    assert [look["metallicFactor"] for look in looks] == [0, 1]


def test_grow_exports_the_part_drawn_so_far(export):
    mesh, = meshes_of(export(at=0.4, curve=ROD, radius=0.1, ends="flat"))
    assert mesh.positions[:, 0].max() == pytest.approx(4)


@pytest.mark.parametrize("step", [None, 0.02])
def test_the_spring_keeps_its_count_as_it_is_pressed(export, step):
    meshes = [meshes_of(export(at=at, preset="spring", segment_length=step))[0] for at in (0, 0.25, 0.5)]
    assert len({len(mesh.positions) for mesh in meshes}) == 1
    heights = [np.ptp(mesh.positions[:, 1]) - 2 * 0.025 for mesh in meshes]
    assert heights == pytest.approx([0.9, 0.7125, 0.525], abs=0.003)


@pytest.mark.parametrize("turns", [2, 8, 30, 100])
def test_the_default_radius_keeps_coils_apart(export, turns):
    mesh, = meshes_of(export(curve=dict(type="helix", turns=turns), sides=8, segment_length=0.5))
    radius = np.hypot(mesh.positions[:, 0], mesh.positions[:, 2]).max() - 1
    assert 0.2 < radius / (2 / turns) < 0.4
