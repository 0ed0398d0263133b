// Each target gives one input to a parser and checks what must hold of the result. A parser may
// throw Error; any other exception is a finding.
#pragma once

#include <string_view>

namespace fabric::fuzz {

void address(std::string_view input);
void config(std::string_view input);
void host_list(std::string_view input);
void options(std::string_view input);
void sysfs_values(std::string_view input);
void wire(std::string_view input);

// Aborts unless it holds, which makes libFuzzer save the input.
void require(bool holds, const char* claim);

// Removes the text up to the first separator from `rest`, and returns it.
std::string_view take_until(char separator, std::string_view& rest);

}  // namespace fabric::fuzz
