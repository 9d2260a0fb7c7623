.PHONY: minic test check solutions install uninstall chapters lesson test-history check-programs bench csmith picture clean

# Cargo knows what is out of date, so it is always asked.
minic:
	cargo build --release --target-dir target
	cp -f target/release/minic $@

test:
	cargo test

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

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/minic"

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

picture: minic
	tests/page/picture.py

clean:
	rm -rf target minic a.out tmp*
