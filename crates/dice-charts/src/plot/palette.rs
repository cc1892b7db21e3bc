//! Colours that colour-blind readers can tell apart, and for areas, that stay apart in grey.

use std::fmt;

use crate::Theme;

/// Red, green and blue. It displays as in CSS.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [u8; 3]);

/// The colours of one theme.
#[derive(Debug)]
pub struct Palette {
    pub paper: Colour,
    pub ink: Colour,
    pub faint_ink: Colour,
    pub grid: Colour,
    /// Faint bars, and a line that stands out over them.
    pub observed_and_exact: [Colour; 2],
    /// One for each series, as a line or as bars. They start from Okabe and Ito's, and are moved apart in
    /// lightness, since a bar has no dashes.
    series: [u32; MOST],
    /// What a note calls the first few of those.
    pub names: [&'static str; 5],
    /// One hue from faint to strong, which reads the same to everyone.
    shades: [u32; 5],
    /// The same in another hue, for what lies below a centre.
    low_shades: [u32; 5],
    /// The shade of the centre itself.
    neutral: u32,
}

const LIGHT: Palette = Palette {
    paper: WHITE,
    ink: BLACK,
    faint_ink: rgb(0x595959),
    grid: rgb(0xe4e4e4),
    observed_and_exact: [rgb(0x8cc8ee), rgb(0xb84a00)],
    series: [
        0x0072b2, 0xe69f00, 0x1aa87c, 0x3a1c4a, 0xeba9cf, 0xc84f00, 0x56b4e9, 0x7a4a12, 0x8a8a8a,
        0xc4bc5a,
    ],
    names: ["Blue", "Orange", "Green", "Purple", "Pink"],
    shades: [0xe3eef9, 0xb3d2ea, 0x74b0d6, 0x2f7fbc, 0x083d7a],
    low_shades: [0xfcebd7, 0xfbcf9b, 0xf5a653, 0xd9741a, 0x8f3f04],
    neutral: 0xf2f2f2,
};

const DARK: Palette = Palette {
    paper: rgb(0x16181d),
    ink: rgb(0xeceff4),
    faint_ink: rgb(0xaab1bc),
    grid: rgb(0x33373f),
    observed_and_exact: [rgb(0x2b628c), rgb(0xffb066)],
    series: [
        0x56b4e9, 0xffc94d, 0x009e73, 0xffffff, 0xd1609f, 0xf0e442, 0xd55e00, 0x7fd6c2, 0x8f7fe0,
        0xb5bac2,
    ],
    names: ["Blue", "Yellow", "Green", "White", "Pink"],
    shades: [0x222e3f, 0x24486b, 0x2f7fbc, 0x7db8da, 0xdcecf9],
    low_shades: [0x3a2c20, 0x6b4418, 0xb86e14, 0xeaa552, 0xfbe0bb],
    neutral: 0x2a2d33,
};

const WHITE: Colour = rgb(0xffffff);
const BLACK: Colour = rgb(0x1a1a1a);
/// The most series that can be told apart in one panel.
pub const MOST: usize = 10;

impl Palette {
    pub fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Light => &LIGHT,
            Theme::Dark => &DARK,
        }
    }

    /// The colour of a series that is alone.
    pub fn first(&self) -> Colour {
        self.series(0)
    }

    /// The colour at a place below [`MOST`].
    pub fn series(&self, place: usize) -> Colour {
        rgb(self.series[place])
    }

    /// The shade for a share from -1 to 1, of the way from a centre to the furthest figure.
    pub fn shade_about_centre(&self, share: f64) -> Colour {
        let shades = if share < 0.0 { self.low_shades } else { self.shades };
        along(&[&[self.neutral], &shades[1..]].concat(), share.abs())
    }

    /// The shade for a share from 0 to 1.
    pub fn shade(&self, share: f64) -> Colour {
        along(&self.shades, share)
    }
}

impl Colour {
    /// The colour of text that stands on this one.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 2 * red + 7 * green + blue > 1250 { BLACK } else { WHITE }
    }

    fn towards(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.0.map(f64::from), other.0.map(f64::from));
        Self([0, 1, 2].map(|i| (from[i] + (to[i] - from[i]) * share).round() as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The colour at a share of the way along evenly spaced stops.
fn along(stops: &[u32], share: f64) -> Colour {
    let along = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let stop = (along as usize).min(stops.len() - 2);
    rgb(stops[stop]).towards(rgb(stops[stop + 1]), along - stop as f64)
}

const fn rgb(colour: u32) -> Colour {
    let [_, red, green, blue] = colour.to_be_bytes();
    Colour([red, green, blue])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_five_series_and_all_neighbours_differ_in_grey() {
        // The luma of Rec. 601, by which most printers and viewers make grey.
        let grey = |Colour(parts): Colour| {
            let [red, green, blue] = parts.map(f64::from);
            0.299 * red + 0.587 * green + 0.114 * blue
        };
        for palette in [&LIGHT, &DARK] {
            let all = Vec::from_iter((0..MOST).map(|place| grey(palette.series(place))));
            assert!(all.windows(2).all(|pair| (pair[1] - pair[0]).abs() > 18.0), "{all:?}");
            let mut greys = all[..5].to_vec();
            greys.sort_by(f64::total_cmp);
            assert!(greys.windows(2).all(|pair| pair[1] - pair[0] > 18.0), "{greys:?}");
            assert!(
                greys.iter().all(|shade| (shade - grey(palette.paper)).abs() > 40.0),
                "{greys:?}"
            );
        }
    }
}
