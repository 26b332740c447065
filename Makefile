# Each target is one `cargo xtask` command; `cargo xtask help` describes them.
.PHONY: check test update-masters masters-check gate prove prepublish dist bench

check:
	cargo xtask check

# The tests named `with_git_*` fail without git, so on such a machine they are left out, and make says so.
test:
ifeq ($(shell command -v git),)
	@echo "git is not installed, so the tests that need it are left out." >&2
	cargo test --workspace --locked -- --skip with_git_
else
	cargo test --workspace --locked
endif

update-masters masters-check gate prove prepublish dist bench:
	cargo xtask $@
