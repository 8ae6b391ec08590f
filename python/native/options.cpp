#include <atomic>
#include <memory>
#include <mutex>

#include "bindings.hpp"

namespace oddnote::python {
namespace {

// Python polls it while a call runs, so the library's threads never wait for the GIL.
struct Watch {
  std::mutex mutex;
  std::string stage;
  std::size_t done = 0;
  std::size_t total = 0;
  std::atomic<bool> cancelled = false;
};

class WatchHandle {
 public:
  explicit WatchHandle(Options& options) {
    options.monitor.cancelled = [watch = watch_] { return watch->cancelled.load(); };
    options.monitor.progress = [watch = watch_](std::string_view stage, std::size_t done, std::size_t total) {
      const std::scoped_lock lock(watch->mutex);
      watch->stage = stage;
      watch->done = done;
      watch->total = total;
    };
  }

  nb::tuple progress() const {
    const std::scoped_lock lock(watch_->mutex);
    return nb::make_tuple(watch_->stage, watch_->done, watch_->total);
  }
  void cancel() { watch_->cancelled = true; }
  bool cancelled() const { return watch_->cancelled; }

 private:
  std::shared_ptr<Watch> watch_ = std::make_shared<Watch>();
};

// `summarize(files)` is a generator of (index, summary).
void set_remote(Options& options, const nb::callable& summarize) {
  // The library copies its options without the GIL, which only a shared pointer survives.
  const std::shared_ptr<nb::callable> shared(new nb::callable(summarize), [](const nb::callable* last) {
    const nb::gil_scoped_acquire gil;
    delete last;
  });
  options.remote = [shared](const auto& files, const auto& deliver) {
    const nb::gil_scoped_acquire gil;
    for (const nb::handle result : (*shared)(files)) {
      const auto index = nb::cast<std::size_t>(result[0]);
      const auto summary = nb::cast<nb::bytes>(result[1]);
      const nb::gil_scoped_release release;
      deliver(index, {summary.c_str(), summary.size()});
    }
  };
}

template <class Value>
void table_option(nb::class_<Options>& options, const char* name, Value TableOptions::*field) {
  options.def_prop_rw(
      name, [field](const Options& o) { return o.table.*field; },
      [field](Options& o, Value value) { o.table.*field = std::move(value); });
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::class_<Options> options(module, "Options");
  options.def(nb::init())
      .def_rw("method", &Options::method)
      .def_rw("seed", &Options::seed)
      .def_rw("threshold", &Options::threshold, nb::for_setter(nb::arg().none()))
      .def_rw("features", &Options::features)
      .def_rw("model", &Options::model)
      .def_rw("versions", &Options::versions)
      .def_rw("play_repeats", &Options::play_repeats)
      .def_rw("track", &Options::track, nb::for_setter(nb::arg().none()))
      .def_rw("threads", &Options::threads)
      .def_rw("cache", &Options::cache)
      .def("read_verdicts",
           [](Options& o, const std::filesystem::path& file) { o.verdicts = read_verdicts(file); })
      .def("set_remote", &set_remote);
  table_option(options, "root", &TableOptions::root);
  table_option(options, "path_column", &TableOptions::path_column);
  table_option(options, "label_column", &TableOptions::label_column);
  table_option(options, "label_separator", &TableOptions::label_separator);
  table_option(options, "label_file", &TableOptions::labels);
  table_option(options, "probabilities", &TableOptions::probabilities);

  nb::class_<WatchHandle>(module, "Watch")
      .def(nb::init<Options&>())
      .def("progress", &WatchHandle::progress)
      .def("cancel", &WatchHandle::cancel)
      .def_prop_ro("cancelled", &WatchHandle::cancelled);
}

}  // namespace oddnote::python
