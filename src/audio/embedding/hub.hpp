#pragma once

#include <filesystem>
#include <string_view>

namespace oddnote::audio {

/// The ONNX file that `name_or_file` stands for: a file that exists, a folder that holds one, `clap`, or
/// `hf:OWNER/REPOSITORY[@REVISION]/FILE`.
///
/// The last two come from Hugging Face's cache on this machine, or else are downloaded into it, whole or not
/// at all. HF_ENDPOINT, HF_HUB_CACHE, HF_HOME and HF_HUB_OFFLINE apply. Throws `Error`.
std::filesystem::path find_model(std::string_view name_or_file);

}  // namespace oddnote::audio
