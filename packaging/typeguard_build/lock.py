"""`python -m typeguard_build.lock` locks the latest libraries, and makes them the lowest that pyproject.toml allows."""

import re
import subprocess

from typeguard_build.environment import LOCK, PYPROJECT, PYTHON, UV, project


def pins(requirements: str) -> dict[str, str]:
    """The version of each library in the text of a lock file."""
    return dict(re.findall(r"^([\w-]+)==([\w.]+)", requirements, re.MULTILINE))


def name_of(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement)[0].lower()


def main() -> None:
    everywhere = ["--universal", "--python-version", PYTHON, "--generate-hashes", "--no-header", "--no-annotate"]
    subprocess.run([*UV, "pip", "compile", PYPROJECT, *everywhere, "--upgrade", "--output-file", LOCK], check=True)
    locked, text = pins(LOCK.read_text(encoding="utf-8")), PYPROJECT.read_text(encoding="utf-8")
    for requirement in project()["dependencies"]:
        raised = re.sub(r">=[\w.]+", f">={locked[name_of(requirement)]}", requirement, count=1)
        text = text.replace(f'"{requirement}"', f'"{raised}"')
    PYPROJECT.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
