# Turns `objdump -T libfj.so.1` into a filter's C source, or its version script if `script` is set.
#
# A filter has every version, since the loader looks for each in the file that a program names. The
# loader binds all symbols to libfj, so only the link editor sees the placeholders. Those of
# libgomp's filter have libgomp's versions. In libomp's, VERSION is the default where there is one.

$1 ~ /^[0-9a-f]+$/ && NF >= 6 && $2 != "l" && !/\*UND\*/ {
    version = $(NF - 1)
    is_default = !gsub(/[()]/, "", version)
    if (version ~ /^FJ_/)
        next
    if (!known[version]++)
        nodes[++node_count] = version
    if (/\*ABS\*/ || (version == "VERSION" && runtime == "libgomp"))
        next
    names[++count] = $NF
    versions[count] = version
    sizes[count] = / DO / ? $(NF - 2) : ""
    if (version == "VERSION" || (is_default && !($NF in default_version)))
        default_version[$NF] = version
}

END {
    if (count == 0) {
        print "filter.awk: libfj.so.1 seems to export nothing" >"/dev/stderr"
        exit 1
    }
    for (i = 1; script && i <= node_count; i++)
        print nodes[i], (i == 1 ? "{ local: placeholder_*; };" : "{ };")
    for (i = 1; !script && i <= count; i++) {
        if (sizes[i])
            printf "long placeholder_%d[(0x%s + sizeof(long) - 1) / sizeof(long)] = {0};\n", i, sizes[i]
        else
            printf "void placeholder_%d(void) { __builtin_trap(); }\n", i
        binding = versions[i] == default_version[names[i]] ? "@@" : "@"
        printf "__asm__(\".symver placeholder_%d, %s%s%s\");\n", i, names[i], binding, versions[i]
    }
}
