#!/usr/bin/env bash
# The steps of a release. Each leaves alone what is published already, so a run that stopped halfway can be repeated.
set -euo pipefail

tag=$GITHUB_REF_NAME
version=${tag#v}
is_prerelease() { [[ ${version%%+*} == *-* ]]; }

github() {
  local flags=(--draft --verify-tag --generate-notes)
  if is_prerelease; then flags+=(--prerelease); fi
  gh release view "$tag" >/dev/null 2>&1 || gh release create "$tag" "${flags[@]}"
  # Once it is public, somebody may have noted its checksums.
  if [ "$(gh release view "$tag" --json isDraft --jq .isDraft)" = true ]; then
    gh release upload "$tag" --clobber target/dist/*
    gh release edit "$tag" --draft=false
  fi
}

# The launcher comes last, since it depends on the others.
npm_packages() {
  local channel=latest package name
  if is_prerelease; then channel=next; fi
  for package in ./target/dist/mustcov-[a-z]*.tgz ./target/dist/mustcov-[0-9]*.tgz; do
    name=$(tar -xOzf "$package" package/package.json | node -p 'JSON.parse(fs.readFileSync(0)).name')
    [ "$(npm view "$name@$version" version 2>/dev/null)" = "$version" ] ||
      npm publish --access public --tag "$channel" "$package"
  done
}

crate() {
  cargo info --registry crates-io "mustcov@$version" >/dev/null 2>&1 || cargo publish --locked --package mustcov
}

case ${1-} in
  github) github ;;
  npm) npm_packages ;;
  cargo) crate ;;
  *) echo "Name a step: github, npm or cargo." >&2; exit 2 ;;
esac
