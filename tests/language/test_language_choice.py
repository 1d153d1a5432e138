"""Which language is spoken, and that all commands speak it."""

import json
import re

import pytest
from made_runs import is_chinese

LOG = "RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB\n"


@pytest.mark.parametrize("env, chinese", [
    ({}, False),
    ({"LANG": "zh_CN.UTF-8"}, True),
    ({"LANG": "zh"}, True),
    ({"LANG": "zh_TW.utf8", "LC_ALL": ""}, True),
    ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "zh_CN.UTF-8"}, True),
    ({"LC_MESSAGES": "zh_CN.UTF-8", "LC_ALL": "C"}, False),
    ({"LANG": "zh_CN.GBK"}, False),
    ({"LANG": "zhx_CN"}, False),
])
def test_the_locale_chooses_though_it_is_not_installed(npudiag, env, chinese):
    assert is_chinese(npudiag("analyze", "-", stdin=LOG.encode(), env=env | {"LOCPATH": "/none"}).stdout) == chinese


def test_the_key_wins_over_the_locale_and_the_flag_over_both(npudiag):
    (npudiag.home / ".config/npudiag").mkdir(parents=True)
    (npudiag.home / ".config/npudiag/config.yaml").write_text("language: zh\n")
    assert npudiag("--help", env={"LANG": "en_US.UTF-8"}).stdout.startswith("npudiag 读取")
    assert not is_chinese(npudiag("explain", "507035", "--language", "en", env={"LANG": "zh_CN.UTF-8"}).stdout)
    assert npudiag("report", "--help", "-c", npudiag.write("en.yaml", "language: en\n")).stdout.startswith("Usage:")


@pytest.mark.parametrize("form", ["json", "sarif"])
def test_machine_formats_ignore_the_locale(npudiag, form):
    def printed(*flags):
        result = npudiag("analyze", "-", "-f", form, *flags, stdin=LOG.encode(), env={"LANG": "zh_CN.UTF-8"})
        return json.dumps(json.loads(result.stdout), ensure_ascii=False)

    assert not is_chinese(printed("-o", "one")) and is_chinese(printed("-o", "two", "--language", "zh"))


@pytest.mark.parametrize("command", ["", "analyze", "run", "run dump-parser", "report", "merge", "explain", "plugins",
                                     "plugins new", "plugins check", "launch", "bundle"])
def test_help_has_the_same_flags_in_chinese(npudiag, command):
    english = npudiag(*command.split(), "--help").stdout
    chinese = npudiag("--language", "zh", *command.split(), "--help").stdout
    flags = re.compile(r"^  (?:-. \[ )?(--[\w-]+)", re.M)
    assert flags.findall(chinese) == flags.findall(english) and "用法：" in chinese
    assert not re.search(r"\b(the|of|for|default)\b ", chinese)


@pytest.mark.parametrize("arguments, error", [
    (["analyse"], "未知的命令 'analyse'；是不是想用 'analyze'？"),
    (["analyze", "--formt", "x"], "未知选项 '--formt'；是不是想用 '--format'？"),
    (["analyze", "--format"], "选项 '--format' 缺少参数"),
    (["analyze", ".", "--jobs", "x"], "--jobs：'x' 无效，应为整数"),
    (["run", "dump-parser", "--shape", "x"], "dump-parser：--shape：'x' 无效，应写成 1,3,224,224 的形式"),
    (["report", "none"], "无法打开 none：文件或目录不存在"),
])
def test_an_error_in_the_call_is_chinese(npudiag, arguments, error):
    result = npudiag(*arguments, env={"LANG": "zh_CN.UTF-8"})
    assert (result.status, result.stderr) == (2, f"npudiag: 错误：{error}\n")


def test_an_unknown_language_is_refused(npudiag):
    result = npudiag("explain", "507035", "--language", "fr")
    assert result.status == 2 and "'fr' is not one of en, zh" in result.stderr


@pytest.mark.parametrize("name, words", [("507035", "Vector 核的核函数执行异常"), ("ErrorRead3", "常见原因："),
                                         ("0x800000", "非法的 GM 地址"), ("hccl-notify-timeout", "处理方法："),
                                         ("deadlock", "常见原因：某个 wait")])
def test_explain(npudiag, name, words):
    assert words in npudiag("explain", name, "--language=zh").stdout


@pytest.mark.parametrize("words", ["建链超时", "timed out connecting"])
def test_search_takes_words_of_either_language(npudiag, words):
    found = npudiag("explain", "--search", words, "--language=zh").stdout
    assert re.search("^hccl-connect-timeout +known-issues +某个 rank 与对端建链超时$", found, re.M)
