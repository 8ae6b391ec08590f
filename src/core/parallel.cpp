#include "core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "oddnote/error.hpp"

// Present only in a program that runs under ThreadSanitizer.
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);

namespace oddnote {
namespace {

// Tells ThreadSanitizer of an ordering that it cannot see, because oneTBB is not built for it.
class Ordering {
 public:
  void publish() {
    if (__tsan_release != nullptr) __tsan_release(this);
  }
  void observe() {
    if (__tsan_acquire != nullptr) __tsan_acquire(this);
  }
};

struct RunState {
  const Monitor& monitor;
  std::mutex callbacks;
  std::atomic<bool> cancelled = false;
};

// Follows a job into the worker threads, so that no detector has to pass a monitor along.
thread_local RunState* current_run = nullptr;

class RunScope {
 public:
  explicit RunScope(RunState* run) : outer_(std::exchange(current_run, run)) {}
  ~RunScope() { current_run = outer_; }
  RunScope(const RunScope&) = delete;
  RunScope& operator=(const RunScope&) = delete;

 private:
  RunState* outer_;
};

// Adds `step` to `done` under the callbacks' lock, so that the monitor never sees the count fall.
void show_progress(std::string_view stage, std::size_t& done, std::size_t step, std::size_t total) {
  if (current_run == nullptr || !current_run->monitor.progress) return;
  const std::lock_guard lock(current_run->callbacks);
  current_run->monitor.progress(stage, done += step, total);
}

}  // namespace

void run_with(int threads, const Monitor& monitor, const std::function<void()>& job) {
  if (current_run != nullptr) return job();
  RunState run{monitor};
  const int cores = tbb::info::default_concurrency();
  tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute([&] {
    const RunScope scope(&run);
    job();
  });
}

void check_cancelled() {
  RunState* run = current_run;
  if (run == nullptr || !run->monitor.cancelled) return;
  if (const std::unique_lock lock(run->callbacks, std::try_to_lock); lock && !run->cancelled) {
    run->cancelled = run->monitor.cancelled();
  }
  if (run->cancelled) throw Cancelled();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
  RunState* run = current_run;
  Ordering began, ended;
  began.publish();
  // An isolated context: an exception in an outer loop must not make this one return half done.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, count),
        [&](const auto& range) {
          const RunScope scope(run);
          began.observe();
          for (std::size_t i = range.begin(); i != range.end(); ++i) {
            if (range.size() < 1024 || i % 16 == 0) check_cancelled();
            body(i);
          }
          ended.publish();
        },
        context);
  });
  ended.observe();
}

void parallel_for(std::string_view stage, std::size_t count, const std::function<void(std::size_t)>& body) {
  std::size_t done = 0;
  show_progress(stage, done, 0, count);
  parallel_for(count, [&](std::size_t i) {
    body(i);
    show_progress(stage, done, 1, count);
  });
}

void begin_stage(std::string_view stage) {
  check_cancelled();
  std::size_t done = 0;
  show_progress(stage, done, 0, 0);
}

}  // namespace oddnote
