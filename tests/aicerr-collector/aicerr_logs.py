"""Made log lines of an AI Core error, in the wording of the runtime and the dumper."""

import json

STEM = "Add_0123456789abcdef0123456789abcdef"
KERNEL = f"{STEM}_7"
START = 0x12C100014000
PLOG = "input/log/debug/plog/plog-100_20250603093000000.log"
RUN_PLOG = "input/log/run/plog/plog-100_20250603092900000.log"
DUMPS = "input/extra-info/data-dump"


def core(core_id: int = 0, code: int = 0, serial: int = 1, chip: int = 0, kind: str = "aivec", pc: int = START + 0x48,
         mte: int = 0x5003000010) -> str:
    """The default register says: a read of an unmapped address, at START + 0x40."""
    return (f"The error from device(chipId:{chip}, dieId:0), serial number is {serial}, there is an exception of "
            f"{kind} error, core id is {core_id}, error code = {c_hex(code)}, dump info: pc start: {START:#x}, "
            f"current: {c_hex(pc)}, vec error info: 0x5000000020, mte error info: {mte:#x}, ifu error info: 0x2000, "
            "ccu error info: 0x37, cube error info: 0, biu error info: 0, aic error mask: 0x6500020bd00028c, "
            "para base: 0x12c1c0000400.")


def extend(first: int = 0, second: int = 0, third: int = 0, block: int = 0) -> str:
    return (f"The extend info: errcode:({c_hex(first)}, {c_hex(second)}, {c_hex(third)}) errorStr: made. fixp_error0 "
            f"info: 0x9c, fixp_error1 info: 0x51, fsmId:0, tslot:0, thread:0, ctxid:0, blk:{block}, sublk:0, "
            "subErrType:4.")


def task(task_id: int = 5, device: int = 0, kernel: str = KERNEL, flip: int = 0, ext: str = "none") -> str:
    return (f"Aicore kernel execute failed, device_id={device}, stream_id=2, report_stream_id=2, task_id={task_id}, "
            f"flip_num={flip}, fault kernel_name={kernel}, fault kernel info ext={ext}, program id=0, "
            "hash=18446744073709551615.")


def node(name: str = "add_1", task_id: int = 5) -> str:
    return f"[AIC_INFO] node_name:{name}, node_type:Add, stream_id:2, task_id:{task_id}"


def written(what: str, name: str, device: int = 0) -> str:
    return f"[Dump][Exception] dump {what} to file, file: /home/user/job/extra-info/data-dump/{device}/{name}"


def failed_assert(index: int = 9) -> str:
    return ("[ASSERT] [CANN_VERSION : 8.1][TimeStamp : 0] /src/gather.h:137: Assertion `(val < size)' "
            f"Index {index} out of range[0 8)!")


def fault(task_id: int = 5, device: int = 0, kernel: str = KERNEL, serial: int = 1) -> list[str]:
    return [core(code=1 << 23, serial=serial, chip=device), extend(1 << 23), task(task_id, device, kernel)]


def c_hex(value: int) -> str:
    return f"{value:#x}" if value else "0"


def plog(*lines: str, pid: int = 100, second: int = 0) -> str:
    """A millisecond passes from line to line."""
    return "".join(f"[ERROR] RUNTIME({pid},python3):2025-06-03-09:30:{second + at // 1000:02}.{at % 1000:03}.000 "
                   f"[made.cc:1]{pid} Report:{line}\n" for at, line in enumerate(lines))


def console(*lines: str, pid: int = 100, tag: str = "", second: int = 0) -> str:
    lead = f"EZ9999: [PID: {pid}] 2025-06-03-09:30:{second:02}.000.007 "
    return "".join(f"{tag}{'        ' if at else lead}{line}[FUNC:Report][FILE:made.cc][LINE:1]\n"
                   for at, line in enumerate(lines))


def kernel_json(stem: str = STEM, kernel: str = KERNEL, atomic: bool = False) -> str:
    return json.dumps({"binFileName": stem, "binFileSuffix": ".o", "kernelName": stem, "compileInfo": {},
                       "kernelList": [{"kernelName": kernel}],
                       "parameters": [None, {"dtype": "float32"} if atomic else None]}, indent=2)
