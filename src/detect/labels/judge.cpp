#include "detect/labels/labels.hpp"
