#!/bin/sh
# Usage: embed-assets.sh BUILD FILE...
# Prints the C table behind base/asset.h. A file under BUILD is named without that prefix.
set -eu
build=$1
shift

echo '#include "base/asset.h"'
index=0
for file; do
    index=$((index + 1))
    printf '__asm__(".pushsection .rodata\\nasset_%s: .incbin \\"%s\\"\\n.byte 0\\n.popsection");\n' "$index" "$file"
    echo "extern const uint8_t asset_$index[];"
done

echo 'const struct asset assets[] = {'
index=0
for file; do
    index=$((index + 1))
    echo "{ \"${file#"$build"/}\", { asset_$index, $(wc -c < "$file") } },"
done
echo '{ 0 } };'
