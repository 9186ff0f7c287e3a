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
MODULES := $(patsubst %,target/bindgen/%.wasm,core extras reader)
RUST := Cargo.toml Cargo.lock Makefile .cargo/config.toml build.rs $(shell find src -type f)
ELEMENT := $(shell find www/element www/frameworks -type f) tools/bundle.mjs package.json tsconfig.json README.md

.PHONY: run build site test test-firefox test-webkit lint bench fuzz format clean wasm-tools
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

test-firefox test-webkit: test-%: site
	BROWSER=$* $(NODE_TEST) $(patsubst %,tests/browser/%.test.mjs,cases picture element crew)

lint: build
	cargo fmt --check
	cargo clippy --all-targets --all-features -- -D warnings
	for features in viewer extras reader viewer,extras,reader; do \
	  cargo clippy --target $(WASM) --features $$features -- -D warnings || exit; \
	done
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

# The three modules come from one crate, by its features, and so take turns. Browsers compile a function
# at its first call, and again once it is hot, so wasm-opt is kept from merging large ones.
target/bindgen/%.wasm: $(RUST) | wasm-tools $(PACKAGES)
	@cargo fetch --locked --quiet
	cargo rustc --locked --lib --crate-type cdylib --profile wasm --target $(WASM) --features $(subst core,viewer,$*) \
	  --config "target.$(WASM).rustflags=[$(REMAP_PATHS)]"
	$(BINDGEN) target/$(WASM)/wasm/objview.wasm --target web --omit-default-module-path --out-dir $(@D) --out-name $*
	$(BIN)/wasm-opt -Os --one-caller-inline-max-function-size 20 --strip-producers $(@D)/$*_bg.wasm -o $@

pkg/objview.js: $(MODULES) $(ELEMENT) $(PACKAGES)
	rm -rf pkg target/types
	$(BIN)/tsc
	node tools/bundle.mjs

# Each target starts from the test cases. The native code has no unsafe, so it needs no sanitizer and no nightly.
fuzz:
	@tools/need cargo-fuzz "run: cargo install cargo-fuzz"
	for target in $(or $(TARGETS),obj mtl image zip); do \
	  mkdir -p fuzz/corpus/$$target && \
	  cargo fuzz run --sanitizer none $$target fuzz/corpus/$$target tests/cases tests/native/images tests/native/tiffs -- \
	    -max_len=4096 -timeout=5 -max_total_time=$(or $(SECONDS),600) || exit; \
	done
