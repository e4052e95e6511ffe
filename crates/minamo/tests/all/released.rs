//! The programs of the released READMEs and of `docs/embedding.md`, word for word. They must keep working.

use minamo_testkit::{Rig, check, secs};

mod click_wave {
    pub fn frame(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        pass: &mut wgpu::RenderPass<'_>,
        format: wgpu::TextureFormat,
        time: std::time::Duration,
    ) -> minamo_click_wave::Result<()> {
        use minamo_click_wave::{ClickWave, Image, Target};

        // Once.
        let tiles =
            Image::from_fn(512, 512, |x, y| if (x / 32 + y / 32) % 2 == 0 { [255; 4] } else { [20, 110, 170, 255] })?;
        let picture = tiles.upload(device, queue)?;
        let mut wave = ClickWave::new(device, &Target::new(format), &picture)?;

        // On a click.
        wave.drop([0.5, 0.5], time)?;

        // Every frame: `prepare` before the render pass begins, and `draw` inside it.
        wave.prepare(queue, encoder, time)?;
        wave.draw(pass);
        Ok(())
    }
}

mod grab_ripple {
    pub fn frame(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        pass: &mut wgpu::RenderPass<'_>,
        format: wgpu::TextureFormat,
        color: &wgpu::TextureView,
        time: std::time::Duration,
    ) -> minamo_grab_ripple::Result<()> {
        use minamo_grab_ripple::{GrabRipple, Ripple, Target};
        use std::time::Duration;

        // Once: the effect, and a ripple that lasts.
        let mut effect = GrabRipple::new(device, &Target::new(format))?;
        effect.ripples.push(Ripple::on_screen([0.5, 0.5], 0.3));

        // On a click: a burst that removes itself.
        effect.ripples.push(Ripple::on_screen([0.2, 0.7], 0.4).burst(time, Duration::from_millis(1500)));

        // Every frame: end the scene's pass, `prepare`, and `draw` in a second pass that loads `color`.
        effect.prepare(queue, encoder, time, color)?;
        effect.draw(pass);
        Ok(())
    }
}

mod grab_ripple_in_a_scene {
    pub fn frame(
        effect: &mut minamo_grab_ripple::GrabRipple,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
        time: std::time::Duration,
    ) -> minamo_grab_ripple::Result<()> {
        use minamo_grab_ripple::{Backdrop, Camera, Ripple};

        effect.ripples.push(Ripple::facing([0.0, 1.0, 0.0], 1.5));
        // The eye, the point looked at, the vertical field of view in degrees, and width over height.
        effect.camera = Camera::perspective([0.0, 2.0, 8.0], [0.0, 1.0, 0.0], 50.0, 16.0 / 9.0);
        effect.prepare(queue, encoder, time, Backdrop::new(color).depth(depth))?;
        Ok(())
    }
}

mod touch_ripple {
    pub fn frame(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        pass: &mut wgpu::RenderPass<'_>,
        format: wgpu::TextureFormat,
        time: std::time::Duration,
    ) -> minamo_touch_ripple::Result<()> {
        use minamo_touch_ripple::{Image, Target, TouchRipple};

        // Once.
        let tiles =
            Image::from_fn(512, 512, |x, y| if (x / 32 + y / 32) % 2 == 0 { [255; 4] } else { [20, 110, 170, 255] })?;
        let picture = tiles.upload(device, queue)?;
        let mut ripple = TouchRipple::new(device, &Target::new(format), &picture)?;

        // On a touch.
        ripple.touch([0.5, 0.5], time)?;

        // Every frame: `prepare` before the render pass begins, and `draw` inside it.
        ripple.prepare(queue, encoder, time)?;
        ripple.draw(pass);
        Ok(())
    }
}

mod touch_ripple_in_a_scene {
    pub fn place(
        ripple: &mut minamo_touch_ripple::TouchRipple,
        time: std::time::Duration,
    ) -> minamo_touch_ripple::Result<()> {
        use minamo_touch_ripple::{Camera, Sprite, glam::Vec3};

        // A viewport 3 units high and 16:9, with the origin in its middle and y up.
        ripple.camera = Camera::flat(3.0, 16.0 / 9.0);
        ripple.sprite = Some(Sprite { position: Vec3::new(0.5, 0.0, 0.0), rotation: 0.2, ..Default::default() });
        if let Some(uv) = ripple.pick([0.6, 0.5]) {
            ripple.touch(uv, time)?;
        }
        Ok(())
    }
}

mod water {
    pub fn frame(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        pass: &mut wgpu::RenderPass<'_>,
        format: wgpu::TextureFormat,
        aspect: f32,
        time: std::time::Duration,
    ) -> minamo_water::Result<()> {
        use minamo_water::{Camera, Green, Image, Sky, Target, Water, wgpu::TextureFormat::Depth32Float};

        // Once. A gradient and two sines stand in for a real sky and normal map.
        let sky =
            Sky::from_image(device, queue, &Image::from_fn(256, 128, |_, y| [60 + y as u8, 120 + y as u8, 245, 255])?)?;
        let tilt = |i: u32| (128.0 + 30.0 * (i as f32 * std::f32::consts::TAU / 32.0).sin()) as u8;
        let ripples = Image::from_fn(128, 128, |x, y| [tilt(x), tilt(y), 255, 255])?;
        let normal_map = ripples.upload_normal_map(device, queue, Green::Up)?;
        let mut water = Water::new(device, &Target::new(format).depth(Depth32Float), &sky.view, &normal_map)?;

        // Every frame: `prepare` before the render pass begins, and `draw` inside it, after your opaque scene.
        water.camera = Camera::perspective([0.0, 2.0, 8.0], [0.0, 0.0, 0.0], 50.0, aspect);
        water.prepare(queue, encoder, time)?;
        water.draw(pass);
        Ok(())
    }
}

mod water_in_a_scene {
    pub fn frame(
        water: &mut minamo_water::Water,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
        time: std::time::Duration,
    ) -> minamo_water::Result<()> {
        water.prepare_over(queue, encoder, time, minamo_water::Backdrop::new(color).depth(depth))?;
        Ok(())
    }
}

#[allow(unused_mut)]
mod water_host {
    pub async fn host() -> Result<(), Box<dyn std::error::Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let attachment = |format: wgpu::TextureFormat, usage: wgpu::TextureUsages| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: 512, height: 512, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let color = attachment(format, wgpu::TextureUsages::COPY_SRC);
        let depth = attachment(wgpu::TextureFormat::Depth32Float, wgpu::TextureUsages::TEXTURE_BINDING);

        let mut encoder = device.create_command_encoder(&Default::default());
        // `prepare` goes here.
        let store = wgpu::StoreOp::Store;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        // `draw` goes here.
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }
}

fn water_with_ripples(
    (device, queue, encoder): (&wgpu::Device, &wgpu::Queue, &mut wgpu::CommandEncoder),
    water: &mut minamo_water::Water,
    screen: [f32; 2],
    time: std::time::Duration,
) -> minamo_water::Result<()> {
    use minamo_click_wave::{ClickWaveParams, Simulation};
    use minamo_water::{
        Patch,
        glam::{Vec3, Vec3Swizzles},
    };

    // Once.
    let mut ripples = Simulation::new(device, 1.0, ClickWaveParams::DEFAULT)?;

    // On a click at `screen`, from (0, 0) at the viewport's top left to (1, 1).
    if let Some(hit) = water.camera.ray(screen).hit_plane(Vec3::ZERO, Vec3::Y) {
        ripples.drop(hit.xz() / 8.0 + 0.5, time)?;
    }

    // Every frame.
    ripples.prepare(queue, encoder, time)?;
    water.disturbance = Some(Patch::new(ripples.field(), [0.0, 0.0], [8.0, 8.0]));
    water.prepare(queue, encoder, time)?;
    Ok(())
}

#[allow(clippy::needless_borrow)]
fn embedding(rig: &Rig, canvas: &minamo_testkit::Canvas) -> minamo_water::Result<()> {
    use minamo_click_wave::{Backdrop, ClickWave, Grab, Viewport};
    let (Rig { device, queue }, target, time) = (rig, canvas.target, secs(0.0));
    let (color, depth) = (canvas.color.clone(), canvas.depth.clone().unwrap());
    let mut encoder = device.create_command_encoder(&Default::default());
    let (mut effect, mut wave) =
        (minamo_grab_ripple::GrabRipple::new(device, &target)?, ClickWave::new(device, &target, &rig.pattern([4, 4]))?);

    let backdrop = Backdrop::new(&color).depth(&depth);
    assert!(backdrop.has_depth());

    effect.prepare(&queue, &mut encoder, time, Backdrop::new(&color).viewport(Viewport::new(640, 0, 640, 720)))?;
    let mut pass = canvas.resume(&mut encoder);
    pass.set_viewport(640.0, 0.0, 640.0, 720.0, 0.0, 1.0);
    effect.draw(&mut pass);
    drop(pass);

    let mut grab = Grab::new(&device, &target);
    wave.set_picture(grab.capture(&mut encoder, &color)?)?;
    wave.prepare(&queue, &mut encoder, time)?;
    queue.submit([encoder.finish()]);
    Ok(())
}

#[test]
fn the_released_programs_run() -> Result<(), Box<dyn std::error::Error>> {
    let (rig, time) = (Rig::new(), secs(1.0));
    let Rig { device, queue } = &rig;
    let [flat, deep] = [rig.canvas([160; 2]), rig.depth_canvas([160; 2])];
    let (format, ramp) = (flat.target.format, rig.ramp([160; 2]));
    for (index, canvas) in [&flat, &flat, &flat, &deep].into_iter().enumerate() {
        let before = rig.frame(canvas, |encoder| rig.paint(encoder, canvas, &ramp));
        let [mut first, mut second] = [(); 2].map(|()| device.create_command_encoder(&Default::default()));
        let (encoder, mut pass) = (&mut first, canvas.resume(&mut second));
        match index {
            0 => click_wave::frame(device, queue, encoder, &mut pass, format, time)?,
            1 => grab_ripple::frame(device, queue, encoder, &mut pass, format, &canvas.color, time)?,
            2 => touch_ripple::frame(device, queue, encoder, &mut pass, format, time)?,
            _ => water::frame(device, queue, encoder, &mut pass, format, 1.0, time)?,
        }
        drop(pass);
        queue.submit([first.finish(), second.finish()]);
        check!(rig.shot(&canvas.color, canvas.target.encoding).largest_gap(&before), > 1.0, "program {index}");
    }

    let (color, depth) = (&deep.color, deep.depth.as_ref().unwrap());
    let mut bend = minamo_grab_ripple::GrabRipple::new(device, &deep.target)?;
    let mut sea = minamo_water::Water::new(device, &deep.target, &rig.direction_sky().view, &rig.bumpy_normals())?;
    touch_ripple_in_a_scene::place(&mut minamo_touch_ripple::TouchRipple::new(device, &deep.target, &ramp)?, time)?;
    rig.submit(|encoder| grab_ripple_in_a_scene::frame(&mut bend, queue, encoder, color, depth, time))?;
    rig.submit(|encoder| water_in_a_scene::frame(&mut sea, queue, encoder, color, depth, time))?;
    rig.submit(|encoder| water_with_ripples((device, queue, encoder), &mut sea, [0.5; 2], time))?;
    embedding(&rig, &rig.depth_canvas([1280, 720]))?;
    pollster::block_on(water_host::host())
}
