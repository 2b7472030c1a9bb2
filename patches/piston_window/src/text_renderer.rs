//! Renders a line of text in the built-in DejaVu Sans, with system fonts for missing glyphs.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, ID, Source};
use cosmic_text::skrifa::instance::Size;
use cosmic_text::skrifa::outline::OutlinePen;
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider, Tag};
use cosmic_text::{
    Attrs, AttrsList, Family, FontSystem, Hinting, LayoutGlyph, LayoutLine, ShapeLine, Shaping,
    Weight, Wrap,
};
use tiny_skia::{FillRule, Mask, Path, PathBuilder, Transform};

use crate::message::Text;

/// Lines are laid out at this size, and then scaled.
const EM: f32 = 1000.0;
/// Each cache is cleared at this many entries.
const MAX_CACHE_ENTRIES: usize = 2000;
/// The number of horizontal subpixel positions, which keeps the spacing of small text even.
const SUBPIXEL_COUNT: f32 = 4.0;
/// In pixels. Larger glyphs are aligned to whole pixels, so each is rasterized only once.
const MAX_SUBPIXEL_SIZE: f32 = 24.0;
/// In pixels. Larger text fits no screen.
const MAX_FONT_SIZE: f32 = 3000.0;

/// A glyph's coverage mask, and the offset of its top left corner from its origin.
pub(crate) struct GlyphBitmap {
    pub coverage: Mask,
    pub corner: [i32; 2],
}

/// The font, glyph, weight, bits of the size, and subpixel position.
type GlyphKey = (ID, u16, Weight, u32, u8);

pub struct TextRenderer {
    fonts: FontSystem,
    /// The built-in fonts other than the regular one, by `(is_monospace, is_bold)`. Each is loaded on
    /// first use.
    loaded_styles: Vec<(bool, bool)>,
    has_system_fonts: bool,
    line_cache: HashMap<(String, bool, bool), Rc<LayoutLine>>,
    glyph_cache: HashMap<GlyphKey, Option<Rc<GlyphBitmap>>>,
}

impl Default for TextRenderer {
    fn default() -> Self {
        let (line_cache, glyph_cache) = (HashMap::new(), HashMap::new());
        Self {
            fonts: load_fonts(false),
            loaded_styles: Vec::new(),
            has_system_fonts: false,
            line_cache,
            glyph_cache,
        }
    }
}

fn load_fonts(with_system_fonts: bool) -> FontSystem {
    let mut database = Database::new();
    database.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
    if with_system_fonts {
        database.load_system_fonts();
    }
    // The locale chooses between the Chinese, Japanese and Korean forms of a character.
    FontSystem::new_with_locale_and_db(sys_locale::get_locale().unwrap_or_default(), database)
}

impl TextRenderer {
    /// Returns the font size after shrinking to `max_width`, and the resulting width.
    pub fn measure_text(&mut self, text: &Text) -> (f32, f32) {
        let ems = self.get_line_layout(text).w / EM;
        let size = text.max_width.map_or(text.size, |max_width| text.size.min(max_width / ems));
        (size, size * ems)
    }

    /// Returns the glyphs of `text`, each with the pixel position of its top left corner.
    pub(crate) fn render_text(
        &mut self,
        text: &Text,
        scene_transform: Transform,
    ) -> Vec<(Rc<GlyphBitmap>, [i32; 2])> {
        let (size, width) = self.measure_text(text);
        let left =
            (text.position[0] - text.align * width) * scene_transform.sx + scene_transform.tx;
        let baseline = (scene_transform.ty - text.position[1] * scene_transform.sy).round();
        let size = size * scene_transform.sx;
        if !(size > 0.0 && size < MAX_FONT_SIZE && left.abs().max(baseline.abs()) < 1e6) {
            return Vec::new();
        }
        let line = self.get_line_layout(text);
        let position_glyph = |glyph: &LayoutGlyph| {
            let x = left + (glyph.x / EM + glyph.x_offset) * size;
            let x = if size > MAX_SUBPIXEL_SIZE { x.round() } else { x };
            let y = baseline + (glyph.y / EM - glyph.y_offset) * size;
            let bitmap =
                self.get_glyph_bitmap(glyph, size, ((x - x.floor()) * SUBPIXEL_COUNT) as u8)?;
            let corner = [x.floor() as i32 + bitmap.corner[0], y.round() as i32 + bitmap.corner[1]];
            Some((bitmap, corner))
        };
        line.glyphs.iter().filter_map(position_glyph).collect()
    }

    fn get_line_layout(&mut self, text: &Text) -> Rc<LayoutLine> {
        let key = (text.content.clone(), text.is_monospace, text.is_bold);
        if let Some(line) = self.line_cache.get(&key) {
            return line.clone();
        }
        let mut line = self.lay_out_line(text);
        // Glyph 0 is the missing-glyph box. System fonts are slow to load, so they are loaded only
        // then.
        if !self.has_system_fonts && line.glyphs.iter().any(|glyph| glyph.glyph_id == 0) {
            *self = Self { fonts: load_fonts(true), has_system_fonts: true, ..Self::default() };
            line = self.lay_out_line(text);
        }
        if self.line_cache.len() >= MAX_CACHE_ENTRIES {
            self.line_cache.clear();
        }
        self.line_cache.entry(key).or_insert(Rc::new(line)).clone()
    }

    fn lay_out_line(&mut self, text: &Text) -> LayoutLine {
        let weight = if text.is_bold { Weight::BOLD } else { Weight::NORMAL };
        let style = (text.is_monospace, text.is_bold);
        if style != (false, false) && !self.loaded_styles.contains(&style) {
            self.loaded_styles.push(style);
            let font = match style {
                (true, true) => dejavu::sans_mono::bold(),
                (true, false) => dejavu::sans_mono::regular(),
                (false, _) => dejavu::sans::bold(),
            };
            self.fonts.db_mut().load_font_source(Source::Binary(Arc::new(font)));
        }
        let family =
            Family::Name(if text.is_monospace { "DejaVu Sans Mono" } else { "DejaVu Sans" });
        let style = AttrsList::new(&Attrs::new().family(family).weight(weight));
        // The left-to-right mark keeps an Arabic name from reversing its whole line. A line break
        // would start a second paragraph, at which cosmic-text panics.
        let is_line_break = |c: char| c.is_control() || c == '\u{2029}';
        let content = format!("\u{200e}{}", text.content.replace(is_line_break, " "));
        let shaped = ShapeLine::new(&mut self.fonts, &content, &style, Shaping::Advanced, 8);
        shaped.layout(EM, None, Wrap::None, None, None, Hinting::Disabled).swap_remove(0)
    }

    fn get_glyph_bitmap(
        &mut self,
        glyph: &LayoutGlyph,
        size: f32,
        subpixel: u8,
    ) -> Option<Rc<GlyphBitmap>> {
        if self.glyph_cache.len() >= MAX_CACHE_ENTRIES {
            self.glyph_cache.clear();
        }
        let key = (glyph.font_id, glyph.glyph_id, glyph.font_weight, size.to_bits(), subpixel);
        let draw = || {
            let upright =
                Transform::from_row(1.0, 0.0, 0.0, -1.0, f32::from(subpixel) / SUBPIXEL_COUNT, 0.0);
            let path = build_outline(&self.fonts, glyph, size)?.transform(upright)?;
            let bounds = path.bounds().outset(1.0, 1.0)?.round_out()?;
            let mut coverage = Mask::new(bounds.width(), bounds.height())?;
            let to_corner = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
            coverage.fill_path(&path, FillRule::Winding, true, to_corner);
            Some(Rc::new(GlyphBitmap { coverage, corner: [bounds.x(), bounds.y()] }))
        };
        self.glyph_cache.entry(key).or_insert_with(draw).clone()
    }
}

/// Returns `None` for a glyph without an outline, such as a space.
fn build_outline(fonts: &FontSystem, glyph: &LayoutGlyph, size: f32) -> Option<Path> {
    fonts.db().with_face_data(glyph.font_id, |data, index| {
        let font = FontRef::from_index(data, index).ok()?;
        let weight = font.axes().location([(Tag::new(b"wght"), f32::from(glyph.font_weight.0))]);
        let outline = font.outline_glyphs().get(GlyphId::from(glyph.glyph_id))?;
        let mut pen = OutlineBuilder(PathBuilder::new());
        outline.draw((Size::new(size), &weight), &mut pen).ok()?;
        pen.0.finish()
    })?
}

struct OutlineBuilder(PathBuilder);

impl OutlinePen for OutlineBuilder {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_text(content: &str) -> Text {
        Text { content: content.to_string(), size: 20.0, ..Text::default() }
    }

    fn list_glyph_ids(text_renderer: &mut TextRenderer, content: &str) -> Vec<u16> {
        let mut glyphs = text_renderer.get_line_layout(&create_text(content)).glyphs.clone();
        glyphs.retain(|glyph| glyph.w > 0.0);
        glyphs.sort_by(|a, b| a.x.total_cmp(&b.x));
        glyphs.iter().map(|glyph| glyph.glyph_id).collect()
    }

    #[test]
    fn renders_names_with_built_in_font() {
        let mut text_renderer = TextRenderer::default();
        for (name, glyph_count) in [("Nguyễn", 6), ("Эмма", 4), ("Άννα", 4), ("محمد", 4)]
        {
            assert_eq!(
                text_renderer.render_text(&create_text(name), Transform::identity()).len(),
                glyph_count
            );
        }
        assert_eq!(
            list_glyph_ids(&mut text_renderer, "Jose\u{301}"),
            list_glyph_ids(&mut text_renderer, "José")
        );
        assert!(!text_renderer.has_system_fonts);
    }

    #[test]
    fn joins_arabic_and_keeps_line_direction() {
        let mut text_renderer = TextRenderer::default();
        let line = list_glyph_ids(&mut text_renderer, "محمد wins!");
        assert_ne!(line[1], line[3], "its two letters م have different forms");
        assert!(line.ends_with(&list_glyph_ids(&mut text_renderer, " wins!")));
    }

    #[test]
    fn measures_bold_text_wider() {
        let mut text_renderer = TextRenderer::default();
        let regular = text_renderer.measure_text(&create_text("turn")).1;
        assert!(
            text_renderer.measure_text(&Text { is_bold: true, ..create_text("turn") }).1
                > 1.1 * regular
        );
    }

    #[test]
    fn shrinks_text_to_max_width() {
        let (size, width) = TextRenderer::default()
            .measure_text(&Text { max_width: Some(50.0), ..create_text("WWWWW") });
        assert!(size < 11.0 && (width - 50.0).abs() < 0.01, "{size} {width}");
    }

    #[test]
    fn renders_line_breaks_as_spaces() {
        let mut text_renderer = TextRenderer::default();
        assert_eq!(
            list_glyph_ids(&mut text_renderer, "a\nم\u{2029}b"),
            list_glyph_ids(&mut text_renderer, "a م b")
        );
        assert!(text_renderer.render_text(&create_text(""), Transform::identity()).is_empty());
    }
}
