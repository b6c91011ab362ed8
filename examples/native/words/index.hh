// Counts the words of texts.
#ifndef INDEX_HH
#define INDEX_HH

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

using word_counts = std::unordered_map<std::string_view, long>;
using ranking = std::vector<std::pair<std::string_view, long>>;

// The result points into TEXTS. Throws std::invalid_argument if one has a null byte.
word_counts count_words(const std::vector<std::string> &texts);

// The commonest word first, and equally common ones in alphabetical order.
ranking rank_words(const word_counts &counts);

#endif
