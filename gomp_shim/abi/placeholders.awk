# Turns exports.map into the filter library's C source: one placeholder for each of libgomp's
# (symbol, version) pairs. The loader binds every one to libfj, so only the link editor sees them.

/^#/ || /:/ { next }

/\{/ { version = $1; next }

/^ / {
    for (i = 1; i <= NF; i++) {
        names[++count] = substr($i, 1, length($i) - 1)
        versions[count] = default_version[names[count]] = version
    }
}

END {
    for (i = 1; i <= count; i++) {
        binding = versions[i] == default_version[names[i]] ? "@@" : "@"
        printf "void placeholder_%d(void) { __builtin_trap(); }\n", i
        printf "__asm__(\".symver placeholder_%d, %s%s%s\");\n", i, names[i], binding, versions[i]
    }
}
