"""Builds the Cython modules. TESSERA_SANITIZE=1 adds AddressSanitizer and UBSan."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent))
from protocol.headers import render_headers

# Set here, since inline functions ignore a file's own directives.
DIRECTIVES = {"language_level": 3, "cdivision": True, "auto_pickle": False, "autotestdict": False}
SANITIZE = os.environ.get("TESSERA_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
OPTIMISATION = ["-O1", "-g", "-fno-wrapv"] if SANITIZE else ["-O2", "-g0"]


def write_headers() -> None:
    for name, text in render_headers().items():
        header = Path(name)
        # An untouched header keeps the build incremental.
        if not header.exists() or header.read_text() != text:
            header.write_text(text)


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["."],
        depends=[str(header) for header in source.parent.glob("*.h")],
        extra_compile_args=[*OPTIMISATION, *SANITIZERS],
        extra_link_args=SANITIZERS,
    )


if __name__ == "__main__":
    write_headers()
    sources = sorted([*Path("core_ext").rglob("*.pyx"), *Path("loadtest").rglob("*.pyx")])
    jobs = os.cpu_count() or 1
    setup(
        ext_modules=cythonize(
            [extension(source) for source in sources],
            build_dir="build/cython",
            compiler_directives=DIRECTIVES,
            nthreads=jobs,
            quiet=True,
        ),
        options={"build_ext": {"parallel": jobs}},
    )
