#include "npudiag/kit/parallel.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace npudiag::kit {
namespace {

class OrderedQueue {
public:
    using Step = std::function<void(std::size_t)>;

    OrderedQueue(std::size_t count, std::size_t window, const Step& work, const Step& finish)
        : count_(count), work_(work), finish_(finish), done_(window, false) {}

    void serve() noexcept {
        std::unique_lock lock(mutex_);
        for (;;) {
            room_.wait(lock, [&] { return thrown_ || begun_ == count_ || begun_ < finished_ + done_.size(); });
            if (thrown_ || begun_ == count_) return;
            const std::size_t index = begun_++;
            unlocked(lock, work_, index);
            done_[index % done_.size()] = true;
            if (!finishing_) finish_what_is_due(lock);
            room_.notify_all();
        }
    }

    void rethrow() const {
        if (thrown_) std::rethrow_exception(thrown_);
    }

private:
    void finish_what_is_due(std::unique_lock<std::mutex>& lock) {
        finishing_ = true;
        while (!thrown_ && done_[finished_ % done_.size()]) {
            unlocked(lock, finish_, finished_);
            done_[finished_++ % done_.size()] = false;
            room_.notify_all();
        }
        finishing_ = false;
    }

    void unlocked(std::unique_lock<std::mutex>& lock, const Step& step, std::size_t index) {
        std::exception_ptr thrown;
        lock.unlock();
        try {
            step(index);
        } catch (...) {
            thrown = std::current_exception();
        }
        lock.lock();
        if (!thrown_) thrown_ = thrown;
    }

    std::size_t count_;
    const Step& work_;
    const Step& finish_;
    std::mutex mutex_;
    std::condition_variable room_;
    std::vector<bool> done_;
    std::size_t begun_ = 0;
    std::size_t finished_ = 0;
    bool finishing_ = false;
    std::exception_ptr thrown_;
};

}  // namespace

void run_in_order(std::size_t count, unsigned jobs, std::size_t window, const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& finish) {
    OrderedQueue queue(count, std::max<std::size_t>(window, 1), work, finish);
    std::vector<std::thread> helpers;
    helpers.reserve(jobs);
    while (helpers.size() + 1 < std::min<std::size_t>(jobs, count)) {
        try {
            helpers.emplace_back([&queue] { queue.serve(); });
        } catch (const std::system_error&) {
            break;  // a container's limit on threads only makes it slower
        }
    }
    queue.serve();
    for (std::thread& helper : helpers) helper.join();
    queue.rethrow();
}

}  // namespace npudiag::kit
