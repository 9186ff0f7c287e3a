PORT ?= 8080

# The CLI must be the version of the crate. It is kept outside the checkout, since it takes minutes to build.
BINDGEN_VERSION := $(shell sed -n '/^name = "wasm-bindgen"$$/{n;s/[^0-9.]//g;p;}' Cargo.lock)
BINDGEN_HOME := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/objview/wasm-bindgen-$(BINDGEN_VERSION)
BINDGEN := $(BINDGEN_HOME)/bin/wasm-bindgen
WASM := wasm32-unknown-unknown
BIN := node_modules/.bin
NODE_TEST := node --test --test-concurrency=1 --test-timeout=900000 --test-reporter=spec
PACKAGES := node_modules/.package-lock.json

# Panic messages name source files, and should not name the builder's folders.
REMAP_PATHS = $$(ls -d $${CARGO_HOME:-$$HOME/.cargo}/registry/src/*/ | sed 's/.*/"--remap-path-prefix=&=",/')
# FEATURES=std builds modules that print their panics.
FEATURES_USED := target/bindgen/features-$(FEATURES)
MODULES := $(patsubst %,target/bindgen/%.wasm,core extras reader)
RUST := Cargo.toml Cargo.lock build.rs tools/shrink.mjs $(shell find src -type f)
ELEMENT := $(wildcard www/element/* www/frameworks/*) tools/bundle.mjs package.json tsconfig.json README.md

.PHONY: run build site test test-firefox lint bench fuzz format clean wasm-tools
.DELETE_ON_ERROR:
.NOTPARALLEL:

run: site
	node tools/serve.mjs dist $(PORT)

build: pkg/objview.js

site: build
	node tools/site.mjs

test: lint site
	cargo test --all-features
	$(NODE_TEST) tests/browser/*.test.mjs tests/package/*.test.mjs

test-firefox: site
	BROWSER=firefox $(NODE_TEST) $(patsubst %,tests/browser/%.test.mjs,cases picture element)

lint: build
	cargo fmt --check
	cargo clippy --all-targets --all-features -- -D warnings
	cargo clippy --target $(WASM) --no-default-features --features viewer -- -D warnings
	cargo clippy --target $(WASM) --features extras -- -D warnings
	cargo clippy --target $(WASM) --no-default-features --features reader -- -D warnings
	$(BIN)/tsc -p www/page
	$(BIN)/eslint --max-warnings 0
	$(BIN)/prettier --check --log-level warn .

bench: site
	node benches/run.mjs $(ARGS)

format: $(PACKAGES)
	cargo fmt
	$(BIN)/prettier --write --log-level warn .

clean:
	rm -rf dist pkg target

$(PACKAGES): package-lock.json
	@tools/need npm "install Node.js 20 or newer from https://nodejs.org"
	npm ci --ignore-scripts

wasm-tools:
	@tools/install-wasm $(BINDGEN_HOME) $(BINDGEN_VERSION)

$(FEATURES_USED):
	mkdir -p $(@D) && rm -f $(@D)/features-* && touch $@

# The viewer is built for size, and the other two for speed. docs/architecture.md says what each flag does.
PROFILE := release
LINK := -Clinker-plugin-lto
target/bindgen/core.wasm: PROFILE := small
target/bindgen/core.wasm: LINK += -Cllvm-args=-inline-threshold=10 -Clink-arg=-zstack-size=262144 \
  -Clink-arg=--mllvm=-max-store-memcpy=1 -Clink-arg=--mllvm=-disable-lsr

# The three modules come from one crate, by its features, and so take turns.
target/bindgen/%.wasm: $(RUST) $(FEATURES_USED) | wasm-tools $(PACKAGES)
	@cargo fetch --locked --quiet
	cargo rustc --locked --lib --crate-type cdylib --profile $(PROFILE) --target $(WASM) \
	  --no-default-features --features "$(subst core,viewer,$*) $(FEATURES)" \
	  --config "target.$(WASM).rustflags=[$(REMAP_PATHS)]" -- $(LINK)
	$(BINDGEN) target/$(WASM)/$(PROFILE)/objview.wasm --target web --omit-default-module-path --out-dir $(@D) --out-name $*
	node tools/shrink.mjs $(@D)/$*

pkg/objview.js: $(MODULES) $(ELEMENT) $(PACKAGES)
	rm -rf pkg
	$(BIN)/tsc
	node tools/bundle.mjs

# Each target starts from the test cases. The native code has no unsafe, so it needs no sanitizer and no nightly.
fuzz:
	@tools/need cargo-fuzz "run: cargo install cargo-fuzz"
	for target in $(or $(TARGETS),obj mtl image zip); do \
	  mkdir -p fuzz/corpus/$$target && \
	  cargo fuzz run --sanitizer none $$target fuzz/corpus/$$target tests/cases tests/native/images -- \
	    -max_len=4096 -timeout=5 -max_total_time=$(or $(SECONDS),600) || exit; \
	done
