.PHONY: minic playground test test-playground test-arm check solutions install uninstall chapters lesson test-history check-programs bench csmith picture clean

# Cargo knows what is out of date, so it is always asked.
minic:
	cargo build --release --target-dir target
	cp -f target/release/minic $@

test:
	cargo test

WASM = wasm32-unknown-unknown
EXAMPLES = examples/*
playground: minic
	@test -d "$$(rustc --print target-libdir --target $(WASM))" || \
	  { echo "The playground needs Rust's library for browsers: rustup target add $(WASM)" >&2; exit 1; }
	cargo build --profile playground --target-dir target --target $(WASM)
	gzip -9nc target/$(WASM)/playground/minic.wasm > target/minic.wasm.gz
	./minic playground --compiler target/minic.wasm.gz $(EXAMPLES) -o playground.html

test-playground: playground
	tests/page/playground.py playground.html
	tests/page/playground.py playground.html --firefox
	tests/page/parity.py playground.html ./minic examples tests/c tests/compared

ARM = aarch64-unknown-linux-gnu
test-arm: minic
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
	  cargo build --target-dir target --target $(ARM)
	tests/other_host.sh qemu-aarch64 -L /usr/aarch64-linux-gnu "$(CURDIR)/target/$(ARM)/debug/minic"

# For any compiler: make check CHAPTER=3 MINIC=./mine
# For an exercise, in its lesson: make check EXERCISE=1-xor
check: minic
	@$(if $(EXERCISE),./history.sh exercise "$$EXERCISE",./test.sh)

solutions: minic
	@./history.sh solutions

PREFIX ?= /usr/local
# Under sudo there may be no cargo, and then the last build is installed.
install: $(if $(shell command -v cargo),minic)
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 minic "$(DESTDIR)$(PREFIX)/bin/minic"
	ln -sf minic "$(DESTDIR)$(PREFIX)/bin/minic-cc"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/minic" "$(DESTDIR)$(PREFIX)/bin/minic-cc"

chapters:
	@./history.sh chapters

lesson:
	@./history.sh lesson "$$AT"

test-history:
	@./history.sh test "$$RANGE"

check-programs: minic
	benches/bench.py check

bench: minic
	benches/bench.py run compile

COUNT = 1000
FIRST = 1
csmith: minic
	tests/csmith.py ./minic --count $(COUNT) --first $(FIRST)

picture: playground
	tests/page/picture.py

clean:
	rm -rf target minic playground.html a.out tmp*
