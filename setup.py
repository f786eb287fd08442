"""Builds the Cython modules, and exports the art for the browser.

TESSERA_SANITIZE=1 adds AddressSanitizer and UBSan.
TESSERA_SKIP_CORE=1 leaves both out of an editable install, for `build_ext --inplace` to make afterwards.
"""

import gc
import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent))
from clients.web.export import art
from protocol import headers
from protocol.greed import headers as greed_headers

# Set here, since inline functions ignore a file's own directives.
DIRECTIVES = {"language_level": 3, "cdivision": True, "auto_pickle": False, "autotestdict": False}
JOBS = os.cpu_count() or 1
SKIP_CORE = os.environ.get("TESSERA_SKIP_CORE") == "1"
SANITIZE = os.environ.get("TESSERA_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
OPTIMISATION = ["-O0", "-g1", "-fno-wrapv"] if SANITIZE else ["-O2", "-g0"]


def write_headers() -> None:
    for name, text in (headers.render_headers() | greed_headers.render_headers()).items():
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


def extensions() -> list[Extension]:
    write_headers()
    # Cython keeps most of what it allocates, so the usual collections only slow it.
    gc.set_threshold(200_000)
    sources = sorted([*Path("core_ext").rglob("*.pyx"), *Path("loadtest").rglob("*.pyx")])
    return cythonize(
        [extension(source) for source in sources],
        build_dir="build/cython",
        compiler_directives=DIRECTIVES,
        nthreads=JOBS,
        quiet=True,
    )


if __name__ == "__main__":
    if not SKIP_CORE:
        art.write()
    setup(ext_modules=[] if SKIP_CORE else extensions(), options={"build_ext": {"parallel": JOBS}})
