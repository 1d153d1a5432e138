"""The line forms of today's HCCL, on the Ascend 910 and 950. All logs are made."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from made_cluster import Rank, start_job  # noqa: E402

ROOT = "rootinfo: host ip[192.0.2.1] port[60000]"
IDENTITIES = [
    "Entry-HcclCommInitRootInfo V950, ranks[4], rank[{}], " + ROOT + " identifier[g0], deviceLogicId[0], devPhyId[6]",
    "Entry-HcclCommInitRootInfoConfigV2:ranks[4], rank[{}], " + ROOT + " rootHandle.identifier[r], identifier[g0]",
    "Entry-HcclCommInitRootInfoInner:ranks[4], rank[{}], " + ROOT + " nicDeploy[1] identifier[g0], deviceLogicId[0]",
    "Entry-HcclCommInitRootInfoConfigInner:ranks[4], rank[{}], " + ROOT + " identifier[g0], deviceLogicId[0]",
]


def named(npudiag):
    return [finding["facts"] for finding in npudiag.json("analyze", "job").findings("first-failure")]


def wait_on_950(rank, peer, group="g0", index=7):
    rank.log(900, "Task run failed, base information is deviceID:[0], taskType:[TaskParamType::TASK_NOTIFY_WAIT].")
    rank.log(900.1, f"Task run failed, para information is notify id:[0x18], value:[1], remote rank:[{peer}].")
    rank.log(900.2, f"Task run failed, groupRank information is group:[{group}], rankSize[4], rankId[{rank.rank}].")
    rank.log(900.3, f"Task run failed, opData information is opIndex[{index}], algTag[made], count[256].")


@pytest.mark.parametrize("identity", IDENTITIES)
def test_each_identity_line_tells_which_process_the_awaited_rank_is(npudiag, identity):
    for number in range(4):
        rank = Rank(npudiag.folder / "job", number, 4, 4)
        rank.log(1, identity.format(number), "INFO")
        if number != 2:
            wait_on_950(rank, 2)
    [facts] = named(npudiag)
    assert (facts["rank"], facts["pid"], facts["victims"]) == (2, 502, 3)
    assert (facts.get("device") == 6) == ("devPhyId" in identity)


def test_the_index_that_follows_the_group_shows_who_is_behind(npudiag):
    for rank in start_job(npudiag.folder / "job", 1, 4):
        wait_on_950(rank, "local", rank.world, 6 if rank.rank == 1 else 7)
    assert [(facts["rank"], facts["basis"]) for facts in named(npudiag)] == [(1, 5)]


def test_a_console_names_the_peer_in_the_new_words(npudiag):
    lines = [
        f"[rank{rank}]: [PID: 70{rank}] 2026-09-01-10:00:05.100.200 Communication_Error_Timeout(EI0002): A timeout "
        "occurs when the Notify register waits for execution. Waiting peer rank: 2; task information: streamID:[2]; "
        f"communicator: group:[g0], user define information[], rankSize[4], rankId[{rank}].\n"
        for rank in (0, 1, 3)
    ]
    npudiag.write("job/train.log", "".join(lines))
    assert [facts["rank"] for facts in named(npudiag)] == [2]


@pytest.mark.parametrize(
    ("before", "blames_peer"),
    [
        ("[Create][DestLink]Transport init error! IPC memory allocation failed due to possible memory limit", False),
        ("[InitChannelStage][ParameterConflict]CMD information count check fail. local[4096], remote[2048]", False),
        ("[InitChannelStage][RunFailed]recv fail", True),
    ],
)
def test_a_link_that_fails_for_the_ranks_own_fault_names_no_lost_peer(npudiag, before, blames_peer):
    rank, peer = start_job(npudiag.folder / "job", 1, 2)
    rank.log(30, before)
    rank.log(31, f"Transport init error! createLink para:rank[0], remoteRank[1]-remoteIpAddr[{peer.host}/1], tag[a]")
    found = npudiag.json("run", "first-failure", "job").findings("first-failure")
    assert [finding["facts"]["rank"] for finding in found] == ([1] if blames_peer else [])


AIV_BASE = "streamID:[5], taskID[9], taskType[Task AIV], tag[AllReduce_{}], AlgType(level 0-1-2):[null-null-null]."
KILLED = "CCUM Execute Error(0x09), CCU Mission Task Killed(0x02)"
CCU_WAIT = "Wait, Use sem[3], semValue[0x0000], mask[0x0001], rankId[{}]"


def aiv_on_910(rank):
    lead = "[TaskExecStage][Timeout][AIV]Task run failed, "
    rank.log(900, lead + "base information is " + AIV_BASE.format(rank.world))
    rank.log(900.1, lead + "para information is cmdType:[2], tag:[7], size:[1024], numBlocks:[4], rankSize:[4]")
    rank.log(900.2, lead + f"opData information is deviceId[{rank.device}], index[7], count[256]")


def aiv_on_950(rank):
    lead = "[TaskExceptionHost]Task run failed, "
    rank.log(900, lead + "base information is deviceID:[0], taskType:[TaskParamType::TASK_AIV].")
    rank.log(900.1, lead + "para information is tag:[7], rankSize:[4], sendRecvRemoteRank:[0], remote rank:[local].")
    rank.log(900.2, lead + f"groupRank information is group:[{rank.world}], rankSize[4], rankId[{rank.rank}].")
    rank.log(900.3, lead + "opData information is opIndex[7], algTag[made], count[256].")


def aiv_on_older_950(rank):
    lead = "[TaskExceptionHandler][AIV]Task run failed, para information is deviceId[0] streamId[5], TaskId[9]"
    rank.log(900, f"{lead}, cmdType[2], tag[7],rank[{rank.rank}],rankSize[4], dataCount[256], numBlocks[4]")
    rank.log(900.1, lead + ".")


def ccu_task(rank, status, *instructions):
    lead = "[CcuTaskException]Task run failed, "
    rank.log(900, lead + "base information is deviceID:[0], taskType:[TaskParamType::TASK_CCU].")
    rank.log(900.1, lead + f"groupRank information is group:[{rank.world}], rankSize[4], rankId[{rank.rank}].")
    rank.log(900.2, lead + "opData information is opIndex[7], algTag[made], count[256].")
    for text in (f"dieId[0], missionId[1], missionError[{status}]", *instructions):
        rank.log(900.3, f"[CcuTaskException][InstrId[9]: {text}]")


@pytest.mark.parametrize("wait", [aiv_on_910, aiv_on_950, aiv_on_older_950])
def test_in_aiv_mode_the_rank_that_did_not_wait_is_named(npudiag, wait):
    for rank in start_job(npudiag.folder / "job", 1, 4):
        if rank.rank != 2:
            wait(rank)
    assert [(facts["rank"], facts["basis"]) for facts in named(npudiag)] == [(2, 4)]


@pytest.mark.parametrize("wait", [aiv_on_910, aiv_on_950, aiv_on_older_950])
def test_the_timeout_of_one_aiv_kernel_is_no_fault_of_its_rank(npudiag, wait):
    rank = start_job(npudiag.folder / "job", 1, 4)[0]
    rank.kernel_fault(899, "0")
    rank.log(899.5, "Kernel task happen error, retCode=0x30, [vector core timeout].", module="RUNTIME")
    wait(rank)
    assert 0 not in [facts["rank"] for facts in named(npudiag)]
    result = npudiag.json("analyze", "job")
    assert "likely only waited for another rank: look first at rank 1, rank 2, rank 3." in result.report["verdict"]
    alone = npudiag.json("analyze", *(npudiag.folder / "job").rglob("plog-500_*"))
    assert "likely only waited for another rank" in alone.report["verdict"]
    for one in (result, alone):
        assert "do not debug this kernel" in one.findings("aicore-error")[0]["advice"]


def test_a_timeout_that_names_a_lost_peer_is_one_error(npudiag):
    result = npudiag.json("analyze", npudiag.write("a.log", (
        "EI0002: [PID: 700] 2026-09-01-10:00:05.100.200 The wait execution of the Notify register times out.\n"
        "    Cluster Exception Location[IP/ID]:[192.0.2.1/3], ExceptionType:[Heartbeat Lost Occurred]\n")))
    (error,) = [finding for finding in result.findings() if finding["severity"] == "error"]
    assert error["rule"] == "hccl-notify-timeout" and "device 3 of 192.0.2.1" in error["advice"]


def test_the_peer_that_a_console_gives_for_an_aiv_task_is_not_blamed(npudiag):
    lines = [
        f"[rank{rank}]: [PID: 70{rank}] 2026-09-01-10:00:05.100.200 Communication_Error_Timeout(EI0002): A timeout "
        "occurs when the Notify register waits for execution. Waiting peer rank: 0; task information: "
        f"{AIV_BASE.format('g0')}; communication operator information: cmdType:[2], tag:[7]; communicator: .\n"
        for rank in (1, 3)
    ]
    npudiag.write("job/train.log", "".join(lines))
    assert named(npudiag) == []


def test_in_ccu_mode_only_the_instruction_that_was_killed_names_the_peer(npudiag):
    ranks = start_job(npudiag.folder / "job", 1, 4)
    ccu_task(ranks[0], KILLED, CCU_WAIT.format(1), CCU_WAIT.format(3))
    ccu_task(ranks[1], KILLED, CCU_WAIT.format(2), CCU_WAIT.format(3))
    ccu_task(ranks[3], KILLED, "LocWaitEvent[3], semValue[0x0000], mask[0x0001]", CCU_WAIT.format(0))
    assert [(facts["rank"], facts["chain"]) for facts in named(npudiag)] == [(2, [0, 1, 2])]


def test_a_ccu_that_faulted_did_not_wait(npudiag):
    for rank in start_job(npudiag.folder / "job", 1, 4):
        status, peer = ("Memory ECC Error(0x08)", 1) if rank.rank == 2 else (KILLED, 2)
        ccu_task(rank, status, CCU_WAIT.format(peer))
    assert [(facts["rank"], facts["basis"]) for facts in named(npudiag)] == [(2, 1)]
