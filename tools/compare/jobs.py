"""Builds one program with one compiler, and runs or measures it."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS = Path(os.environ.get("RGCC_PEERS", HERE.parent.parent / "target/peers")).resolve()
GCC = PEERS / "bin/riscv64-unknown-elf-gcc"
PICOLIBC = PEERS / "root/usr/lib/picolibc/riscv64-unknown-elf"
MEMORY = {
    "flash": 0x80000000,
    "flash_size": 0x1000000,
    "ram": 0x81000000,
    "ram_size": 0xE000000,
    "stack_size": 0x400000,
}
XTHEAD = ["xthead" + name for name in ("ba", "bb", "bs", "condmov", "fmemidx", "mac", "memidx", "mempair")]
NO_BITMANIP = "zba=false,zbb=false,zbc=false,zbs=false"

Command = Sequence[str | Path]


class Failure(Exception):
    """A program that could not be built, or that gave no result or a wrong one."""


def resources_of(command: Command) -> tuple[float, int]:
    """The CPU seconds that a command takes, and its peak memory in MiB."""
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        raise Failure(shlex.join(map(str, command)))
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


@dataclass(frozen=True)
class Machine:
    march: str
    mabi: str
    cpu: str

    @property
    def xlen(self) -> str:
        return self.march[2:4]

    @property
    def flags(self) -> list[str]:
        return [f"-march={self.march}", f"-mabi={self.mabi}"]


MACHINES = {
    "rv64": Machine("rv64gc", "lp64d", f"rv64,{NO_BITMANIP}"),
    "rv32": Machine("rv32imac", "ilp32", f"rv32,{NO_BITMANIP}"),
    "xthead": Machine("_".join(["rv64gc", *XTHEAD]), "lp64d", ",".join(["rv64", *(f"{x}=true" for x in XTHEAD)])),
    "bitmanip": Machine("rv64gc_zba_zbb_zbs_zicond", "lp64d", "rv64,zicond=true"),
    "vector": Machine("rv64gcv", "lp64d", "rv64,v=true,vlen=256,rvv_ta_all_1s=true,rvv_ma_all_1s=true"),
}
LINUX_MACHINES = {"mipsel": Machine("mips32r2", "32", "mipsel")}


def run(command: Command, timeout: int = 900, folder: Path | None = None) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            check=False,
        )
    except (subprocess.TimeoutExpired, OSError) as error:
        raise Failure(str(error)) from error
    if done.returncode:
        raise Failure(f"{shlex.join(map(str, command))}\n{(done.stdout + done.stderr)[:1500]}")
    return done.stdout


def text_bytes(sections: str) -> int:
    """The bytes of code in what `size -A` printed."""
    return sum(int(size) for size in re.findall(r"^\.text\S*\s+(\d+)", sections, re.MULTILINE))


@dataclass
class Program:
    """An entry of programs.toml."""

    name: str
    driver: Path
    package: str = ""
    prepare: str = "true"
    sources: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=lambda: ["."])
    flags: list[str] = field(default_factory=list)

    @property
    def tree(self) -> Path:
        return PEERS / "src" / self.package

    def fetch(self) -> None:
        if self.package and not (self.tree / ".prepared").exists():
            run([HERE / "get-peers", "source", self.package])
            run(["sh", "-c", self.prepare], folder=self.tree)
            (self.tree / ".prepared").touch()

    def files(self) -> list[Path]:
        found = sorted(path for glob in self.sources for path in self.tree.glob(glob))
        return [self.driver, *(path for path in found if not any(map(path.match, self.exclude)))]

    def all_flags(self) -> list[str]:
        folders = [HERE / "drivers", self.driver.parent, *(self.tree / folder for folder in self.include)]
        return [*(f"-I{folder}" for folder in folders), *self.flags]


@dataclass
class Measurement:
    value: float
    checksum: str = ""
    peak_mebibytes: int = 0


@dataclass
class Job:
    program: Program
    compiler: list[str]
    machine: Machine
    flags: list[str]

    def to_assembly(self, source: Path, output: Path) -> Command:
        common = ["-mcmodel=medany", "-mstrict-align", "-std=gnu17", "-w", "-isystem", str(PICOLIBC / "include")]
        return [
            *self.compiler,
            *self.machine.flags,
            *common,
            *self.program.all_flags(),
            *self.flags,
            "-S",
            source,
            "-o",
            output,
        ]

    def objects(self, work: Path) -> list[Path]:
        objects = []
        for index, source in enumerate(self.program.files()):
            assembly = work / f"{index}.s"
            run(self.to_assembly(source, assembly))
            if "clang" in self.compiler[0]:  # Its ISA string names extensions that are newer than GNU as 2.44.
                assembly.write_text(re.sub(r"\t\.attribute\t5,.*", "", assembly.read_text("latin1")), "latin1")
            objects.append(assembly.with_suffix(".o"))
            run([GCC, *self.machine.flags, "-c", assembly, "-o", objects[-1]])
        return objects

    def link(self, work: Path) -> Path:
        variant = MACHINES["rv32"].flags if self.machine.xlen == "32" else []
        picolibc = [
            f"--specs={PICOLIBC}/picolibc.specs",
            f"--picolibc-prefix={PEERS}/root/usr",
            "--oslib=semihost",
            "--crt0=semihost",
        ]
        memory = [f"-Wl,--defsym=__{name}={value}" for name, value in MEMORY.items()]
        harness = ["-mcmodel=medany", "-O2", "-fno-builtin", str(HERE / "drivers/harness.c")]
        run([GCC, *variant, *picolibc, *memory, *harness, *self.objects(work), "-o", work / "elf"])
        return work / "elf"

    def emulate(self, executable: Path, *flags: str) -> str:
        board = ["-M", "virt", "-m", "256M", "-bios", "none", "-cpu", self.machine.cpu]
        quiet = ["-display", "none", "-monitor", "none", "-serial", "none"]
        semihosting = ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,chardev=out"]
        emulator = PEERS / f"bin/qemu-system-riscv{self.machine.xlen}"
        return run([emulator, *board, *quiet, *semihosting, *flags, "-kernel", executable], timeout=120)

    def speed(self, work: Path) -> Measurement:
        printed = self.emulate(self.link(work), "-icount", "shift=0")
        if not (result := re.search(r"^result (\w+) (\d+)", printed, re.MULTILINE)):
            raise Failure(f"no result: {printed[:500]}")
        return Measurement(int(result[2]), checksum=result[1])

    def size(self, work: Path) -> Measurement:
        # Linked, because calls and address loads shrink only when the linker relaxes them.
        alone = ["-nostdlib", "-Wl,-e0", "-Wl,--unresolved-symbols=ignore-all"]
        run([GCC, *self.machine.flags, *alone, *self.objects(work), "-o", work / "elf"])
        sections = run([PEERS / "bin/riscv64-unknown-elf-size", "-A", work / "elf"])
        return Measurement(text_bytes(sections))

    def time(self, work: Path) -> Measurement:
        seconds, peak = 0.0, 0
        for source in self.program.files():
            own_seconds, own_peak = resources_of(self.to_assembly(source, work / "out.s"))
            seconds, peak = seconds + own_seconds, max(peak, own_peak)
        return Measurement(round(seconds, 3), peak_mebibytes=peak)

    def measure(self, what: str, method: Callable[["Job", Path], Measurement], cached: bool) -> Measurement:
        inputs = [
            what,
            self,
            self.to_assembly(Path(), Path()),
            self.program.driver.read_text(),
            (HERE / "drivers/harness.c").read_text(),
        ]
        cache = PEERS / "results" / hashlib.sha256(repr(inputs).encode()).hexdigest()
        if cached and cache.exists():
            return Measurement(**json.loads(cache.read_text()))
        with tempfile.TemporaryDirectory() as work:
            result = method(self, Path(work))
        if cached:
            cache.parent.mkdir(exist_ok=True)
            cache.write_text(json.dumps(asdict(result)))
        return result


class LinuxJob(Job):
    """For a machine that has no board here. It is compiled against Debian's C library, and only its size is measured."""

    def to_assembly(self, source: Path, output: Path) -> Command:
        common = [*self.machine.flags, "-std=gnu17", "-w", *self.program.all_flags()]
        return [*self.compiler, *common, *self.flags, "-S", source, "-o", output]

    def size(self, work: Path) -> Measurement:
        total = 0
        for source in self.program.files():
            run(self.to_assembly(source, work / "out.s"))
            run([*self.compiler, *self.machine.flags, "-c", work / "out.s", "-o", work / "out.o"])
            total += text_bytes(run([f"{self.machine.cpu}-linux-gnu-size", "-A", work / "out.o"]))
        return Measurement(total)
