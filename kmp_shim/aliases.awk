# libomp exports libgomp's OpenMP entry points too, but under the one version VERSION. This turns
# gomp_shim's export map into a linker script that gives each of them that second name.

/^ / && !/:/ {
    for (i = 1; i <= NF; i++) {
        name = substr($i, 1, length($i) - 1)
        if (name ~ /^(GOMP_[a-z]|omp_)/ && !seen[name]++)
            printf "\"%s@VERSION\" = DEFINED(fjkmp_%s) ? fjkmp_%s : %s;\n", name, name, name, name
    }
}
