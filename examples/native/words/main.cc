// Prints the ten commonest words of some files. With no arguments it checks itself on made-up
// texts.
//
// Build: c++ -std=c++17 -O2 main.cc index.cc $(pkg-config --cflags --libs libfj)
// test-sources: examples/native/words/index.cc
#include "index.hh"

#include <fj.hpp>
#include <fstream>
#include <iostream>

static std::string read_file(const char *path)
{
    fj::blocking waits_for_the_disk;
    std::ifstream file(path);
    if (!file)
        throw std::system_error(errno, std::generic_category(), path);
    return {std::istreambuf_iterator<char>(file), {}};
}

static std::vector<std::string> read_files(char **paths, int count)
{
    std::vector<std::string> texts(count);
    fj::task_group readers;
    for (int i = 0; i < count; i++)
        readers.run([&texts, paths, i] { texts[i] = read_file(paths[i]); });
    readers.wait();
    return texts;
}

// Each text has the number N, N times over.
static bool checks_out()
{
    std::vector<std::string> texts(8);
    fj::for_each(texts.begin(), texts.end(), [](std::string &text) {
        for (int n = 1; n <= 400; n++)
            for (int i = 0; i < n; i++)
                text += std::to_string(n) + ' ';
    });
    fj::pool pool(3);
    auto later = pool.submit([&] { return rank_words(count_words(texts)); });
    ranking words = later.get();
    texts[5][99999] = '\0';
    try {
        count_words(texts);
        return false;
    } catch (const std::invalid_argument &) {
        return words.size() == 400 && words[0].second == 8 * 400 && words[399].second == 8;
    }
}

int main(int argc, char **argv)
{
    try {
        if (argc == 1)
            return !checks_out();
        std::vector<std::string> texts = read_files(argv + 1, argc - 1);
        ranking words = rank_words(count_words(texts));
        for (size_t i = 0; i < words.size() && i < 10; i++)
            std::cout << words[i].second << ' ' << words[i].first << '\n';
    } catch (const std::exception &error) {
        std::cerr << "words: " << error.what() << '\n';
        return 2;
    }
}
