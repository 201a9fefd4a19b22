#pragma once

#include "engine/core/strings.hpp"

namespace stakes {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

// The bytes of a zip file of these parts.
std::string zip_of(const NamedTexts& parts);

// The parts of an .xlsx file whose sheets have these titles and rows of XML. `texts` are its <si> elements.
NamedTexts workbook_parts(const NamedTexts& sheets, const std::string& texts = {});

// The bytes of one whose sheets hold these lines of cells between commas, stored as Excel stores them.
std::string workbook_of(const NamedTexts& sheets);

}  // namespace stakes
