#pragma once

namespace oddnote {

/// Gives the system the memory of many small objects that were freed. Large arrays could not use it again.
void return_free_memory();

}  // namespace oddnote
