#include "detect/groups/groups.hpp"
