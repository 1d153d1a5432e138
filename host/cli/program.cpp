#include "cli/program.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <clocale>
#include <csignal>

#include "language/text_origins.hpp"
#include "npudiag/say.hpp"
#include "report/output.hpp"
#include "system/errors.hpp"
#include "system/log.hpp"
#include "system/orphans.hpp"
#include "system/signals.hpp"

namespace npudiag::host {
namespace {

void prepare_process() {
    // Keeps some freed memory, which would otherwise go back to the system and cost page faults at its next use.
    mallopt(M_TOP_PAD, 2 << 20);
    // With one of them closed, the next file opened would take its number, and get the logs written into it.
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; ++standard) {
        if (fcntl(standard, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
    // libarchive gives a Chinese entry no name in the C locale. All else stays "C", whatever the user's locale.
    if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) std::setlocale(LC_CTYPE, "en_US.UTF-8");
    // Inherited as ignored, it would make the workers' exit statuses vanish.
    std::signal(SIGCHLD, SIG_DFL);
    ignore_write_signals();
}

}  // namespace

int run_program(Arguments words, int (*command)(Arguments)) {
    try {
        prepare_process();
        listen_to_own_texts();
        choose_language_early(words);
        catch_interrupts();
        adopt_orphans();
        return command(std::move(words));
    } catch (const PipeClosed&) {
        return exit_clean;
    } catch (const Interrupted&) {
        log(LogLevel::error, phrase("interrupted"));
        return exit_interrupted;
    } catch (const WrongCall& error) {
        log(LogLevel::error, error.what());
        return exit_usage;
    } catch (const std::bad_alloc&) {
        log(LogLevel::error, phrase("out of memory"));
    } catch (const std::exception& error) {
        log(LogLevel::error, error.what());
    }
    return exit_failed;
}

}  // namespace npudiag::host
