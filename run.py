"""Sets the project up in .venv, and runs one job. It needs nothing but Python 3.11 or later.

python3 run.py crawl [GROUP [SECONDS]]   crawl (edu, for 120 seconds), and write feeds.opml
python3 run.py demo                      try it out on a made-up web on this machine
python3 run.py test [PYTEST OPTIONS]     run the tests
python3 run.py lint                      run ruff and mypy
python3 run.py wheels                    check that every supported system installs it with no compiler
python3 run.py bench [OPTIONS]           run the benchmarks
python3 run.py setup                     only install
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = ("x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin")


def call(*command: object, cwd: Path = ROOT, stdout: int | None = None) -> None:
    """Run one of .venv's programs, and end here if it fails."""
    path = f"{VENV / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"
    child = subprocess.Popen(
        [VENV / "bin" / str(command[0]), *map(str, command[1:])],
        cwd=cwd,
        env=os.environ | {"PATH": path},
        stdout=stdout,
    )
    while child.poll() is None:
        try:
            child.wait()
        except KeyboardInterrupt:  # the child has had it too, and stops in its own way
            continue
    if child.returncode:
        sys.exit(child.returncode)


def install(extra: str) -> None:
    """Only when pyproject.toml has changed, so that later runs need no network."""
    stamp = VENV / f".{extra}-{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()[:12]}"
    if stamp.exists():
        return
    print(f"Installing into {VENV} ...", file=sys.stderr)
    if not (VENV / "bin" / "pip").exists() and subprocess.run([sys.executable, "-m", "venv", VENV]).returncode:
        sys.exit("This Python cannot make a virtual environment. On Debian and Ubuntu, install python3-venv.")
    call("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".[{extra}]")
    stamp.touch()


def check_wheels() -> None:
    """Resolve the dependencies from wheels alone. Only success matters, so the result is thrown away."""
    for python in PYTHONS:
        for platform in PLATFORMS:
            print(f"Python {python} on {platform}", file=sys.stderr)
            target = ("--python-version", python, "--python-platform", platform)
            call(
                "uv",
                "pip",
                "compile",
                "--quiet",
                "--only-binary",
                ":all:",
                *target,
                "pyproject.toml",
                stdout=subprocess.DEVNULL,
            )


def main(job: str = "", *options: str) -> None:
    if job not in ("crawl", "demo", "test", "lint", "wheels", "bench", "setup"):
        print(__doc__)
        sys.exit(0 if job in ("", "-h", "--help") else 2)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("feedspider needs Python 3.11 or later.")
    install("dev" if job in ("lint", "wheels", "bench") else "test")
    if job == "crawl":
        group, seconds = (*options, *("edu", "120")[len(options) :])[:2]
        call("feedspider", "crawl", group, "-s", f"CLOSESPIDER_TIMEOUT={seconds}", cwd=Path.cwd())
        call("feedspider", "export", "-o", "feeds.opml", cwd=Path.cwd())
        print(f"To get the feedspider command: . {VENV / 'bin' / 'activate'}", file=sys.stderr)
    elif job == "demo":
        call("python", "-m", "tests.localweb", ROOT / "demo")
    elif job == "test":
        call("python", "-m", "compileall", "-q", "feedspider")  # the tests start it a thousand times
        call("python", "-m", "pytest", "-n", min(2 * (os.cpu_count() or 1), 8), *options)
    elif job == "lint":
        call("ruff", "check")
        call("ruff", "format", "--check")
        call("mypy")
    elif job == "wheels":
        check_wheels()
    elif job == "bench":
        call("python", "-m", "benchmarks", *options)


if __name__ == "__main__":
    main(*sys.argv[1:])
