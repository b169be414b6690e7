#pragma once

extern "C" double exp(double x) noexcept;
