//! Just enough JSON to hand data to the page's script.
//!
//! It stands inside a `<script>`, which the browser ends at the first `</script>` even within a
//! string. So no `<` is written as itself:
//!
//!     </script>        "\u003c/script>"

/// Text that is valid JSON. Only this module makes any.
pub struct Json(String);

impl Json {
    /// A field that is `null` is left out.
    pub fn object(fields: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
        let present = fields.into_iter().filter(|(_, value)| value.0 != "null");
        let fields: Vec<_> = present.map(|(key, value)| format!("\"{key}\":{}", value.0)).collect();
        Json(format!("{{{}}}", fields.join(",")))
    }

    pub fn array(items: impl IntoIterator<Item = impl Into<Json>>) -> Json {
        let items: Vec<String> = items.into_iter().map(|item| item.into().0).collect();
        Json(format!("[{}]", items.join(",")))
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        let mut out = String::from('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                '<' | ..' ' => out += &format!("\\u{:04x}", u32::from(c)),
                _ => out.push(c),
            }
        }
        Json(out + "\"")
    }
}

impl From<String> for Json {
    fn from(text: String) -> Json {
        text.as_str().into()
    }
}

impl From<usize> for Json {
    fn from(number: usize) -> Json {
        Json(number.to_string())
    }
}

impl From<bool> for Json {
    fn from(truth: bool) -> Json {
        Json(truth.to_string())
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Json {
        value.map_or(Json("null".into()), Into::into)
    }
}
