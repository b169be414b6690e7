#pragma once

using IncludedReference = unsigned &;
using IncludedCopy = unsigned long;
