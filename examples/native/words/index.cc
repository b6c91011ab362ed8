#include "index.hh"

#include <fj.hpp>

namespace
{

constexpr std::string_view SPACES = " \t\r\n";

word_counts merged(word_counts a, word_counts b)
{
    if (a.size() < b.size())
        a.swap(b);
    for (const auto &[word, count] : b)
        a[word] += count;
    return a;
}

word_counts count_in(std::string_view text)
{
    // Each half gets a map of its own, so halves that are too short would not repay the merging.
    size_t middle = text.size() > 20000 ? text.find_first_of(SPACES, text.size() / 2) : text.npos;
    if (middle != text.npos) {
        auto [left, right] = fj::invoke([=] { return count_in(text.substr(0, middle)); },
                                        [=] { return count_in(text.substr(middle + 1)); });
        return merged(std::move(left), std::move(right));
    }
    if (text.find('\0') != text.npos)
        throw std::invalid_argument("a text has a null byte");
    word_counts counts;
    for (size_t at = 0, end; (at = text.find_first_not_of(SPACES, at)) != text.npos; at = end) {
        end = text.find_first_of(SPACES, at);
        counts[text.substr(at, end - at)]++;
    }
    return counts;
}

} // namespace

word_counts count_words(const std::vector<std::string> &texts)
{
    return fj::transform_reduce(texts.begin(), texts.end(), word_counts(), merged, count_in);
}

ranking rank_words(const word_counts &counts)
{
    ranking words(counts.begin(), counts.end());
    fj::sort(words.begin(), words.end(), [](const auto &a, const auto &b) {
        return a.second != b.second ? a.second > b.second : a.first < b.first;
    });
    return words;
}
