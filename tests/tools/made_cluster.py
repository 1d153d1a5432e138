"""Writes made logs of a job on many machines, in HCCL's line forms. For tests and benchmarks."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

START = datetime(2026, 3, 2, 8, 0, 0)
WORLD = "192.0.2.1%eth0_60000_0_1772438400000000"


@dataclass
class Rank:
    """One process. Times are seconds after START, and `clock_s` is added to all of them."""

    root: Path
    rank: int
    size: int
    per_machine: int
    clock_s: float = 0
    pid_base: int = 500
    world: str = WORLD

    @property
    def machine(self) -> int:
        return self.rank // self.per_machine

    @property
    def device(self) -> int:
        return self.rank % self.per_machine

    @property
    def host(self) -> str:
        return f"198.18.{self.machine // 250}.{self.machine % 250 + 1}"

    @property
    def address(self) -> str:
        return f"198.19.{self.rank // 250}.{self.rank % 250 + 1}"

    def log(self, at_s: float, text: str, level: str = "ERROR", module: str = "HCCL") -> None:
        pid = self.pid_base + self.device
        folder = self.root / f"worker-{self.machine}/log/{'debug' if level == 'ERROR' else 'run'}/plog"
        folder.mkdir(parents=True, exist_ok=True)
        time = (START + timedelta(seconds=at_s + self.clock_s)).strftime("%Y-%m-%d-%H:%M:%S.%f")
        with open(folder / f"plog-{pid}_20260302080000000.log", "a") as file:
            file.write(f"[{level}] {module}({pid},python3):{time[:-3]}.{time[-3:]} [made.cc:1] [{pid}]{text}\n")

    def start(self, at_s: float = 0) -> None:
        self.log(at_s, "attr init success, timeout=0ms.", "INFO", "ATRACE")
        self.log(at_s + 1, "HCCL_EXEC_TIMEOUT set by environment to [600]s", "INFO")
        self.log(
            at_s + 2,
            f"SetupAgent rankNum[{self.size}], rank[{self.rank}], rootInfo identifier[{self.world}], "
            f"server[{self.host}%eth0], logicDevId[{self.device}], phydevId[{self.device}], deviceIp[{self.address}]",
            "INFO",
        )

    def wait(self, peer: object, at_s: float = 900, index: int = 7, op: str = "AllReduce", group: str = "") -> None:
        """`group` is "NAME], rankSize[N], rankId[R" for a wait in another communicator than the world."""
        group = group or f"{self.world}], rankSize[{self.size}], rankId[{self.rank}"
        tag = f"{op}_{group.split(']')[0]}"
        self.log(at_s, f"Task run failed, base information is taskType[Notify Wait], tag[{tag}], index[{index}].")
        self.log(at_s + 0.01, f"Task run failed, para information is notify id:[0x50], remote rank:[{peer}].")
        self.log(at_s + 0.02, f"Task run failed, groupRank information is group:[{group}].")

    def kernel_fault(self, at_s: float = 300, code: str = "0x800000") -> None:
        self.log(
            at_s,
            f"The error from device(chipId:{self.device}, dieId:0), serial number is 1, there is an exception of "
            f"aicore error, core id is 3, error code = {code}, dump info: pc start: 0x1240000, current: 0x1240100, "
            "vec error info: 0, mte error info: 0x3000040, ifu error info: 0, ccu error info: 0, cube error info: 0, "
            "biu error info: 0, aic error mask: 0x65000200d000288, para base: 0x1241000.",
            module="RUNTIME",
        )
        self.log(
            at_s + 0.01,
            f"Aicore kernel execute failed, device_id={self.device}, stream_id=2, report_stream_id=2, task_id=9, "
            "flip_num=0, fault kernel_name=MadeMatMul_1, fault kernel info ext=none, program id=0, hash=1.",
            module="RUNTIME",
        )


def start_job(root: Path, machines: int, per_machine: int) -> list[Rank]:
    ranks = [Rank(root, rank, machines * per_machine, per_machine) for rank in range(machines * per_machine)]
    for rank in ranks:
        rank.start()
    return ranks


def wait_in_ring(ranks: list[Rank], but: int | None = None) -> None:
    """Each rank but one waits for the one before it."""
    for rank in ranks:
        if rank.rank != but:
            rank.wait((rank.rank - 1) % rank.size)
