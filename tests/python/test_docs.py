import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run_examples(page):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(example, names)
    return names


def test_the_readme(taggings):
    taggings.to_csv("tags.csv", index=False)
    assert list(run_examples("README.md")["suggestions"]) == ["label", "score"]


def test_the_retail_walk():
    shared = os.environ.get("CUBESVD_SHARED") or pytest.skip("CUBESVD_SHARED is not set")
    os.symlink(Path(shared, "data/retail.csv.gz"), "retail.csv.gz")
    names = run_examples("docs/guides/use-python.md")
    assert set(names["odd"].cells.value[:2]) == {80_995, 74_215}
    assert len(names["offers"]) == 9


def run_guide(name):
    """Runs the guide's commands in the current folder, and returns what they print."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/guides" / name).read_text(), re.DOTALL)
    folders = [Path(os.environ["CUBESVD_PROGRAM"]).parent, Path(sys.executable).parent]
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-e", "-c", "".join(blocks)],
        env=dict(os.environ, PATH=path),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


needs_program = pytest.mark.skipif(
    "CUBESVD_PROGRAM" not in os.environ, reason="there is no program"
)


@needs_program
def test_the_guides_that_make_their_own_data():
    assert "F1@5" in run_guide("suggest-tags.md")
    assert "1,1,d1-" in run_guide("predict-a-column.md")


@needs_program
def test_the_guides_on_public_data():
    data = Path(
        os.environ.get("CUBESVD_SHARED") or pytest.skip("CUBESVD_SHARED is not set"), "data"
    )
    Path("retail.csv").write_bytes(gzip.decompress((data / "retail.csv.gz").read_bytes()))
    for name in ["intel-lab.csv", "vis-papers.csv", "web-links.csv"]:
        os.symlink(data / name, name)
    assert "BUNTING" in run_guide("find-patterns.md")
    assert "80995" in run_guide("find-outliers.md")
    assert "offsets" in run_guide("fill-gaps.md")
    assert "java.sun.com" in run_guide("find-topics.md")


def test_every_link_of_the_manual_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}

    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"
