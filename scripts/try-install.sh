#!/usr/bin/env bash
# Proves that the committed code installs from a git URL and from the packages that `cargo package`
# builds, and that each install searches outside the checkout.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Unoptimised, and beside the tests' own build, so that the dependencies are not compiled again.
install=(cargo install --quiet --debug --locked --target-dir "${CARGO_TARGET_DIR:-$checkout/target}")

cp -r "$checkout/tests/data/format-1" "$scratch"
search_with() {
  mkdir -p "$scratch/home/.agents/skills/tidy"
  echo "Rotate old logs" >"$scratch/home/.agents/skills/tidy/SKILL.md"
  (cd "$scratch/home" && env -i HOME="$scratch/home" "$scratch/$1/bin/skillfind" search rotating logs) | grep "^tidy"
  # An install has fewer features of its dependencies than the tests do.
  env -i HOME="$scratch/home" "$scratch/$1/bin/skillfind" search forms --index "$scratch/format-1" | grep "^pdf-forms"
}

"${install[@]}" --root "$scratch/from-git" --git "file://$checkout" skillfind
search_with from-git

cargo package --quiet --workspace --no-verify --manifest-path "$checkout/Cargo.toml" --target-dir "$scratch/packaged"
for package in "$scratch"/packaged/package/*.crate; do
  tar -xzf "$package" -C "$scratch"
done
# The schema is in no registry yet, so its own package stands in for it.
schema=$(echo "$scratch"/skillfind-index-schema-*)
patch=(--config "patch.crates-io.skillfind-index-schema.path='$schema'")
cd "$scratch"/skillfind-[0-9]*
cargo update --quiet "${patch[@]}" skillfind-index-schema
"${install[@]}" "${patch[@]}" --root "$scratch/from-package" --path .
search_with from-package
