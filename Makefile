.PHONY: minic test clean

# Cargo knows what is out of date, so it is always asked.
minic:
	cargo build --release --target-dir target
	cp -f target/release/minic $@

test:
	cargo test

clean:
	rm -rf target minic a.out tmp*
