#include <algorithm>
#include <set>

#include "bindings.hpp"
#include "dataset/readers.hpp"
#include "io/archive.hpp"
#include "scan/load/new_items.hpp"

namespace oddnote::python {
namespace {

template <class Number>
using Numbers = nb::ndarray<const Number, nb::ndim<2>, nb::device::cpu>;

// Reads the caller's array in place, whatever its strides, so the dataset's own copy is the only one.
template <class Number>
void append_features(Dataset& dataset, const Numbers<Number>& numbers,
                     const std::vector<std::string>& names) {
  if (numbers.shape(0) != dataset.items.size()) throw Error("the matrix needs one row for each item");
  const auto view = numbers.view();
  const nb::gil_scoped_release release;
  const Matrix& old = dataset.features;
  Matrix joined(view.shape(0), old.columns + view.shape(1));
  for (std::size_t row = 0; row < joined.rows; ++row) {
    std::ranges::copy(old.row(row), joined.row(row).begin());
    for (std::size_t i = 0; i < view.shape(1); ++i)
      joined(row, old.columns + i) = static_cast<float>(view(row, i));
  }
  dataset.features = std::move(joined);
  dataset.feature_names.insert(dataset.feature_names.end(), names.begin(), names.end());
}

void add_item(Dataset& dataset, const std::string& id, std::vector<std::string> labels, std::string split,
              std::string sequence) {
  dataset.items.push_back({.id = io::unescape_bytes(id),
                           .labels = std::move(labels),
                           .split = std::move(split),
                           .sequence = std::move(sequence)});
}

// `content` is a path, or a file's bytes.
Location location_of(const nb::handle& content, std::string member) {
  if (nb::bytes bytes; nb::try_cast(content, bytes))
    return {{}, {std::move(member), std::make_shared<const std::string>(bytes.c_str(), bytes.size())}};
  const auto file = nb::cast<std::filesystem::path>(content);
  return member.empty() ? io::located(file).value_or(Location{file}) : Location{file, {std::move(member)}};
}

void set_content(Dataset& dataset, std::size_t index, const nb::handle& content, std::string member) {
  Location location = location_of(content, std::move(member));
  dataset.items.at(index).file = std::move(location.file);
  dataset.items.at(index).within = std::move(location.within);
}

// Partners are known by their names, so bytes need a `member` that no other has.
void add_partner(Dataset& dataset, std::size_t index, std::string column, const nb::handle& content,
                 std::string member) {
  dataset.items.at(index).partners.push_back({std::move(column), location_of(content, std::move(member))});
}

void add_grouping(Dataset& dataset, const std::string& name, const std::vector<std::string>& groups) {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Item& item = dataset.items.at(i);
    std::erase_if(item.groups, [&](const Membership& membership) { return membership.grouping == name; });
    if (!groups[i].empty()) item.groups.push_back({name, groups[i]});
  }
}

nb::list distinct_labels(const Dataset& dataset) {
  std::set<std::string> labels;
  for (const Item& item : dataset.items) labels.insert(item.labels.begin(), item.labels.end());
  return column(labels, std::identity());
}

void clear_features(Dataset& dataset) {
  dataset.features = {};
  dataset.feature_names.clear();
}

}  // namespace

void bind_datasets(nb::module_& module) {
  nb::enum_<Dataset::Form>(module, "Form")
      .value("files", Dataset::Form::files)
      .value("folder", Dataset::Form::folder)
      .value("sequences", Dataset::Form::sequences)
      .value("features", Dataset::Form::features);

  module.attr("embeddings_in_memory") = text(dataset::kEmbeddingsInMemory);
  nb::class_<Dataset>(module, "Dataset")
      .def(nb::init())
      .def_rw("form", &Dataset::form)
      .def_rw("name", &Dataset::name)
      .def("__len__", [](const Dataset& dataset) { return dataset.items.size(); })
      .def_prop_ro("labels", &distinct_labels)
      .def_prop_ro("is_table", [](const Dataset& dataset) { return !dataset.source.table_hash.empty(); })
      .def("forget_source", [](Dataset& dataset) { dataset.source = {}, dataset.origins = {}; })
      .def("set_label",
           [](Dataset& dataset, const std::string& label) {
             dataset = scanning::under_label(std::move(dataset), label);
           })
      .def("add_item", &add_item)
      .def("set_content", &set_content)
      .def("add_partner", &add_partner)
      .def("add_grouping", &add_grouping)
      .def("read_embeddings",
           [](Dataset& self, const Options& options) { dataset::add_embeddings(options.table, self); })
      .def("clear_features", &clear_features)
      .def("append_features", &append_features<float>, nb::arg().noconvert(), nb::arg())
      .def("append_features", &append_features<double>);

  module.def(
      "read_dataset",
      [](const std::vector<std::filesystem::path>& inputs, const Options& options) {
        return read_dataset(inputs, options);
      },
      WithoutGil());
  module.def("parse_table",
             [](const nb::bytes& table, const std::filesystem::path& folder, const Options& options) {
               std::string bytes(table.c_str(), table.size());
               const nb::gil_scoped_release release;
               return parse_table(std::move(bytes), folder, options);
             });
}

}  // namespace oddnote::python
